#pragma once

#include <QCoreApplication>

namespace tensorscope {

/// The translation context of code that is no QObject: `Text::tr("...")`.
struct Text {
    Q_DECLARE_TR_FUNCTIONS(Text)
};

} // namespace tensorscope
