#include "model/core/Module.h"

#include "model/core/Error.h"
#include "model/core/Text.h"

#include <dlfcn.h>

#include <filesystem>

namespace tensorscope {

std::string libraryFilePath(const std::string& name)
{
    // Beside the program in the build's top folder; else as it is installed, which suits the tests too.
    const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    const std::filesystem::path built = program / "lib/tensorscope" / name;
    return std::filesystem::exists(built) ? built : program / "../lib/tensorscope" / name;
}

const void* loadModule(const QString& name)
{
    void* const module = ::dlopen(libraryFilePath(name.toStdString() + ".so").c_str(), RTLD_NOW);
    void* const entry = module ? ::dlsym(module, "tensorscopeModuleTable") : nullptr;
    if (!entry)
        throw Error(
            Text::tr("Tensorscope is not installed in full: %1").arg(QString::fromLocal8Bit(::dlerror())));
    return reinterpret_cast<decltype(&tensorscopeModuleTable)>(entry)();
}

} // namespace tensorscope
