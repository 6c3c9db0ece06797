#pragma once

#include "model/core/Error.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace tensorscope {

/// A strip that says what is wrong, or worth knowing, where it happened. It is hidden while it is empty.
class Banner : public QWidget {
public:
    enum class Tone { Notice, Warning, Error };

    Banner();

    /// The text is shown as it is, never as markup. An empty one clears the banner.
    void showText(Tone tone, const QString& text);
    /// A cancelled job or a file that is being rewritten is only a notice.
    void showProblem(const Error& error);
    /// Adds a button to the text now shown.
    void offer(const QString& label, std::function<void()> action);
    void clear() { showText(Tone::Notice, {}); }
    QString text() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone m_tone = Tone::Notice;
    QLabel* m_label;
    /// Buttons are kept for the next text, as one may be in the middle of being clicked.
    std::vector<QPushButton*> m_buttons;
    std::vector<std::function<void()>> m_actions;
};

} // namespace tensorscope
