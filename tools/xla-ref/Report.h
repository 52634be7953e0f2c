// The JSON line that every command prints.

#ifndef XLA_REF_REPORT_H
#define XLA_REF_REPORT_H

#include <chrono>
#include <iostream>
#include <sstream>
#include <string>

namespace xla::ref {

class Report {
public:
  template <typename T>
  void add(const std::string &key, const T &value) {
    fields << (fields.tellp() > 0 ? ", \"" : "\"") << key << "\": " << value;
  }

  template <typename F>
  void time(const std::string &key, F &&work) {
    auto start = std::chrono::steady_clock::now();
    work();
    add(key,
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start)
            .count());
  }

  void print() const {
    std::cout << "{" << fields.str() << "}" << '\n' << std::flush;
  }

private:
  std::ostringstream fields;
};

} // namespace xla::ref

#endif // XLA_REF_REPORT_H
