#include <fstream>

#include "../engine/loader_check.h"

using namespace tabboost::testing;

// If SEED_DIRECTORY is set, writes the generated seed corpus there and exits.
extern "C" int LLVMFuzzerInitialize(int*, char***) {
  const char* directory = std::getenv("SEED_DIRECTORY");
  if (directory == nullptr) return 0;
  for (const auto& [name, bytes] : generateSeedFiles())
    std::ofstream(tabboost::concat(directory, '/', name), std::ios::binary) << bytes;
  std::exit(0);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  checkLoader(encodeTreesField({reinterpret_cast<const char*>(data), size}));
  return 0;
}
