#pragma once

#include <QWidget>

class QAbstractButton;

namespace tensorscope::nerf {

/// A picture with a title, and perhaps a button that asks for the whole page.
class Pane : public QWidget {
    Q_OBJECT

public:
    /// The name is for screen readers and tests.
    explicit Pane(const QString& name, QWidget* parent = nullptr);

    /// The button is hidden until this is first called.
    void setMaximised(bool isMaximised);

signals:
    void maximiseToggled();
    void resized();
    /// It took the focus.
    void touched();

protected:
    QRectF titleArea() const;
    /// At the right end of the title, beside the one that maximises.
    void addButton(QAbstractButton* button);

    bool event(QEvent* event) override;

private:
    QAbstractButton* m_button;
    /// From the right.
    QList<QAbstractButton*> m_buttons;
};

} // namespace tensorscope::nerf
