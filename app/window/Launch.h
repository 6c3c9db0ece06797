#pragma once

#include "app/cli/Command.h"

namespace tensorscope {

/// The flags of `tensorscope [PATH...]`.
struct LaunchOptions {
    enum class Look { Saved, Light, Dark };

    std::optional<QString> view;
    QString screenshot;
    std::optional<FigureSize> size;
    Look theme = Look::Saved;
    bool opensDemo = false;
    bool connects = false;
    bool showsVersion = false;
    RawOptions raw;

    Fields fields();
};

/// Shows the window until it is closed, or until its screenshot is saved. A QApplication must exist.
ExitCode runWindow(const QStringList& paths, const LaunchOptions& options, Console& console);

} // namespace tensorscope
