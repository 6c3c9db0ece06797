#pragma once

#include "app/cli/Command.h"

namespace tensorscope {

/// The flags of `tensorscope [PATH...]`.
struct LaunchOptions {
    std::optional<PageId> view;
    QString screenshot;
    std::optional<FigureSize> size;
    QString theme;
    bool opensDemo = false;
    bool showsVersion = false;
    RawOptions raw;

    Fields fields();
};

/// Shows the window until it is closed, or until its screenshot is saved. A QApplication must exist.
ExitCode runWindow(const QStringList& paths, const LaunchOptions& options, Console& console);

/// The demo run: beside an installed program, else in the source tree that it was built from.
QString demoFolder();

} // namespace tensorscope
