#include "support/Suite.h"

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    return tensorscope::testing::runSuites(argc, argv);
}
