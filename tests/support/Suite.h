#pragma once

#include <QTest>

#include <functional>

namespace tensorscope::testing {

/// Makes a suite known to its executable, which runs the one named by its first argument, or all.
bool registerSuite(const char* name, std::function<QObject*()> make);
int runSuites(int argc, char** argv);

} // namespace tensorscope::testing

/// Goes after the class, which must be named as its file is.
#define TENSORSCOPE_SUITE(Class)                                                                             \
    [[maybe_unused]] static const bool is##Class##Registered =                                               \
        tensorscope::testing::registerSuite(#Class, []() -> QObject* { return new (Class); })
