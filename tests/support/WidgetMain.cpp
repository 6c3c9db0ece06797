#include "support/Driver.h"
#include "support/Suite.h"
#include "views/common/Theme.h"

#include <QApplication>
#include <QTemporaryDir>

#include <hwy/targets.h>

int main(int argc, char** argv)
{
    // Suites run side by side on one X server, where they would take the focus and pointer from each
    // other. Only those that need OpenGL ask for it, with an ENVIRONMENT property.
    if (!qEnvironmentVariableIsSet("TENSORSCOPE_TEST_ON_DISPLAY") || !qEnvironmentVariableIsSet("DISPLAY"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    // Valgrind works out fused multiply-adds in software, a hundred times as slowly as other arithmetic.
    if (qEnvironmentVariableIsSet("TENSORSCOPE_TEST_RUNNER"))
        hwy::DisableTargets(HWY_AVX2);
    const QTemporaryDir settings;
    qputenv("XDG_CONFIG_HOME", settings.path().toUtf8());

    const QApplication application(argc, argv);
    QApplication::setOrganizationName("tensorscope");
    tensorscope::applyTheme(tensorscope::Theme::light());
    tensorscope::testing::checkItemModels();
    return tensorscope::testing::runSuites(argc, argv);
}
