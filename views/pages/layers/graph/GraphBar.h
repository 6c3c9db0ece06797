#pragma once

#include "views/common/Widgets.h"
#include "views/pages/layers/graph/Drawing.h"

namespace tensorscope {

/// Above the drawing: which function it is of, and where the search stands. It is hidden while there is
/// neither.
class GraphBar : public QWidget {
    Q_OBJECT

public:
    GraphBar();

    void display(const Drawing& drawing, const NodeFilter& search);

signals:
    /// Empty for the model itself.
    void functionAsked(const QString& function);
    /// 1 for the next match, and -1 for the one before.
    void stepAsked(int direction);

private:
    QComboBox* m_function = choiceBox();
    QLabel* m_matchCount = mutedLabel();
    QWidget* m_matchControls = nullptr;
};

} // namespace tensorscope
