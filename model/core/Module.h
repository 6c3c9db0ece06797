#pragma once

#include <QString>

// VTK brings dozens of libraries, whose linking would be most of a short command's time. So the code that
// calls it is a module, loaded when it is first needed. A module offers one table of functions.
namespace tensorscope {

/// Where a module or a helper program of that file name lies, as the system spells it.
std::string libraryFilePath(const std::string& name);

/// Throws if the module is not installed, or cannot be loaded. It stays loaded.
const void* loadModule(const QString& name);

template <class Table>
const Table& moduleTable()
{
    static const auto* const table = static_cast<const Table*>(loadModule(Table::moduleName));
    return *table;
}

} // namespace tensorscope

/// Each module defines this, to give its table.
extern "C" [[gnu::visibility("default")]] const void* tensorscopeModuleTable();
