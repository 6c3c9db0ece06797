#pragma once

#include "views/common/ViewContext.h"

#include <QWidget>

namespace tensorscope {

/// The findings under the source tree, with a heading of its own. About 260 pixels wide.
class HealthList : public QWidget {
    Q_OBJECT

public:
    explicit HealthList(ViewContext& context);
};

} // namespace tensorscope
