/* Only the entry points, so that nothing in the plugin clashes with its host. */
{
  global: mlirGetDialectPluginInfo; mlirGetPassPluginInfo;
  local: *;
};
