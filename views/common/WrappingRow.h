#pragma once

#include <QBoxLayout>
#include <QWidget>

namespace tensorscope {

/// Two groups of controls side by side, or one above the other where they would otherwise be cut.
class WrappingRow : public QWidget {
public:
    /// The first takes the spare width.
    WrappingRow(QLayout* first, QLayout* second);

protected:
    bool event(QEvent* event) override;

private:
    QBoxLayout* m_box = new QBoxLayout(QBoxLayout::LeftToRight, this);
};

} // namespace tensorscope
