//===- StackFrames.cpp - HLO's tables of source positions -----------------===//

#include "lib/Hlo/StackFrames.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::mhlo_ext;
using namespace mlir::mhlo_ext::hlo;

static constexpr StringLiteral kLocationFields[] = {
    "file_name_id", "function_name_id", "line",
    "end_line",     "column",           "end_column"};
static constexpr StringLiteral kFrameFields[] = {"file_location_id",
                                                 "parent_frame_id"};

/// `{key=1 key=2}`; a missing key is 0.
static ParseResult parseRecord(TextCursor &cursor, ArrayRef<StringLiteral> keys,
                               MutableArrayRef<unsigned> values) {
  if (cursor.expect('{'))
    return failure();
  while (!cursor.consume('}')) {
    const auto *key = llvm::find_if(
        keys, [&](StringRef key) { return cursor.consumeWord(key); });
    if (key == keys.end())
      return cursor.emitExpected("one of " + llvm::join(keys, ", "));
    int64_t value = 0;
    if (cursor.expect('=') || cursor.parseInteger(value))
      return failure();
    // Python has -1 for a position that it does not know.
    if (!llvm::isInt<32>(value))
      return cursor.emitError() << value << " does not fit in 32 bits";
    values[key - keys.begin()] = value;
  }
  return success();
}

static ParseResult checkId(TextCursor &cursor, const char *at, StringRef table,
                           int64_t id, size_t numRows) {
  if (id >= 1 && id <= static_cast<int64_t>(numRows))
    return success();
  return cursor.emitError(at) << "this names row " << id << " of " << table
                              << ", which so far has " << numRows;
}

ParseResult FrameReader::parseLocation(TextCursor &cursor) {
  const char *start = cursor.position();
  std::array<unsigned, 6> fields = {};
  if (parseRecord(cursor, kLocationFields, fields))
    return failure();
  auto [file, function, line, endLine, column, endColumn] = fields;
  if (checkId(cursor, start, "FileNames", file, files.size()) ||
      checkId(cursor, start, "FunctionNames", function, functions.size()))
    return failure();
  locations.push_back(
      NameLoc::get(cast<StringAttr>(functions[function - 1]),
                   FileLineColRange::get(cast<StringAttr>(files[file - 1]),
                                         line, column, endLine, endColumn)));
  return success();
}

ParseResult FrameReader::parseFrame(TextCursor &cursor) {
  const char *start = cursor.position();
  std::array<unsigned, 2> fields = {};
  if (parseRecord(cursor, kFrameFields, fields) ||
      checkId(cursor, start, "FileLocations", fields[0], locations.size()))
    return failure();
  // XLA prints the parent's id plus one. The first row, which can have no
  // parent, shows whether this printer did.
  if (frames.empty() && fields[1] == 0)
    noParent = 0;
  auto frame = cast<LocationAttr>(locations[fields[0] - 1]);
  unsigned depth = 1;
  if (int64_t parent = fields[1] - noParent; parent > 0) {
    if (checkId(cursor, start, "StackFrames", parent, frames.size()))
      return failure();
    frame = CallSiteLoc::get(frame, getFrame(parent));
    depth += depths[parent - 1];
  }
  if (depth > kMaxStackDepth)
    return cursor.emitError(start)
           << "the stack is deeper than the limit of " << kMaxStackDepth;
  frames.push_back(frame);
  depths.push_back(depth);
  return success();
}

static ParseResult parseTable(TextCursor &cursor, StringRef title,
                              function_ref<ParseResult()> parseRow) {
  if (cursor.expect(title))
    return failure();
  for (int64_t expected = 1; llvm::isDigit(cursor.peek()); ++expected) {
    const char *start = cursor.position();
    int64_t number = 0;
    if (cursor.parseInteger(number))
      return failure();
    if (number != expected)
      return cursor.emitError(start)
             << "expected row " << expected << ", but found row " << number;
    if (parseRow())
      return failure();
  }
  return success();
}

ParseResult FrameReader::parse(TextCursor &cursor) {
  const char *start = cursor.position();
  hasTables = cursor.consumeWord("FileNames");
  cursor.resetTo(start);
  auto parseName = [&](SmallVectorImpl<Attribute> &names) {
    std::string name;
    ParseResult parsed = cursor.parseString(name);
    names.push_back(StringAttr::get(context, name));
    return parsed;
  };
  return failure(
      hasTables &&
      (parseTable(cursor, "FileNames", [&] { return parseName(files); }) ||
       parseTable(cursor, "FunctionNames",
                  [&] { return parseName(functions); }) ||
       parseTable(cursor, "FileLocations",
                  [&] { return parseLocation(cursor); }) ||
       parseTable(cursor, "StackFrames", [&] { return parseFrame(cursor); })));
}

DictionaryAttr FrameReader::getTables() const {
  if (!hasTables)
    return {};
  Builder builder(context);
  return builder.getDictionaryAttr(
      {{"files", builder.getArrayAttr(files)},
       {"functions", builder.getArrayAttr(functions)},
       {"locations", builder.getArrayAttr(locations)},
       {"frames", builder.getArrayAttr(frames)}});
}

LocationAttr FrameReader::getFrame(int64_t id) const {
  if (id < 1 || id > static_cast<int64_t>(frames.size()))
    return {};
  return cast<LocationAttr>(frames[id - 1]);
}

template <typename Row>
unsigned FrameWriter::Table<Row>::add(const Row &row, bool isStored) {
  auto [entry, isNew] = ids.try_emplace(row, rows.size() + 1);
  if (isNew || isStored)
    rows.push_back(row);
  return entry->second;
}

FrameWriter::FrameWriter(DictionaryAttr tables) {
  auto stored = [&](StringRef name) {
    auto rows = tables ? tables.getAs<ArrayAttr>(name) : nullptr;
    return rows ? rows.getValue() : ArrayRef<Attribute>();
  };
  for (auto [name, table] :
       {std::pair("files", &files), {"functions", &functions}})
    for (Attribute row : stored(name))
      if (auto text = dyn_cast<StringAttr>(row))
        table->add(text, /*isStored=*/true);
  for (Attribute row : stored("locations"))
    addLocation(row, /*isStored=*/true);
  for (Attribute row : stored("frames"))
    addFrame(row, /*isStored=*/true);
}

unsigned FrameWriter::addLocation(Attribute location, bool isStored) {
  auto function = dyn_cast<NameLoc>(location);
  auto range =
      function ? dyn_cast<FileLineColRange>(function.getChildLoc()) : nullptr;
  if (!range)
    return 0;
  return locations.add({files.add(range.getFilename()),
                        functions.add(function.getName()), range.getStartLine(),
                        range.getEndLine(), range.getStartColumn(),
                        range.getEndColumn()},
                       isStored);
}

unsigned FrameWriter::addFrame(Attribute frame, bool isStored) {
  auto call = dyn_cast<CallSiteLoc>(frame);
  unsigned parent = call ? getId(call.getCaller()) : 0;
  unsigned location =
      addLocation(call ? LocationAttr(call.getCallee()) : frame, false);
  unsigned id = location ? frames.add({location, parent}, isStored) : parent;
  return knownFrames[frame] = id;
}

unsigned FrameWriter::getId(Location frame) {
  auto known = knownFrames.find(LocationAttr(frame));
  return known != knownFrames.end() ? known->second
                                    : addFrame(LocationAttr(frame), false);
}

static void printRecord(raw_ostream &os, ArrayRef<StringLiteral> keys,
                        ArrayRef<unsigned> values) {
  llvm::ListSeparator space(" ");
  os << '{';
  for (auto [key, value] : llvm::zip_equal(keys, values))
    os << space << key << '=' << static_cast<int>(value);
  os << '}';
}

void FrameWriter::print(raw_ostream &os) const {
  if (files.rows.empty())
    return;
  auto printTable = [&](StringRef title, const auto &table, auto printRow) {
    os << '\n' << title << '\n';
    for (auto [index, row] : llvm::enumerate(table.rows)) {
      os << index + 1 << ' ';
      printRow(row);
      os << '\n';
    }
  };
  auto printName = [&](StringRef name) { printQuoted(os, name); };
  printTable("FileNames", files, printName);
  printTable("FunctionNames", functions, printName);
  printTable("FileLocations", locations,
             [&](const auto &row) { printRecord(os, kLocationFields, row); });
  printTable("StackFrames", frames, [&](const auto &row) {
    printRecord(os, kFrameFields, {row.first, row.second + 1});
  });
}
