#pragma once

#include <QPointer>
#include <QWidget>

namespace tensorscope {

/// Outlines a list, a table or a picture that the keyboard has reached. Buttons and boxes show that
/// themselves.
class FocusRing : public QObject {
public:
    explicit FocusRing(QWidget* window);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// A child of the widget that it outlines.
    QPointer<QWidget> m_ring;
};

} // namespace tensorscope
