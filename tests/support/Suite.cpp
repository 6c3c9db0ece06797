#include "support/Suite.h"

#include <map>
#include <memory>

namespace tensorscope::testing {
namespace {

std::map<QByteArray, std::function<QObject*()>>& registeredSuites()
{
    static std::map<QByteArray, std::function<QObject*()>> suites;
    return suites;
}

} // namespace

bool registerSuite(const char* name, std::function<QObject*()> make)
{
    return registeredSuites().emplace(name, std::move(make)).second;
}

int runSuites(int argc, char** argv)
{
    const bool namesSuite = argc > 1 && argv[1][0] != '-';
    if (namesSuite && !registeredSuites().contains(argv[1])) {
        qCritical("There is no suite %s", argv[1]);
        return 2;
    }

    int failures = 0;
    for (const auto& [name, make] : registeredSuites()) {
        if (namesSuite && name != argv[1])
            continue;
        const std::unique_ptr<QObject> suite(make());
        const int skipped = namesSuite ? 1 : 0;
        failures += QTest::qExec(suite.get(), argc - skipped, argv + skipped);
    }
    return failures == 0 ? 0 : 1;
}

} // namespace tensorscope::testing
