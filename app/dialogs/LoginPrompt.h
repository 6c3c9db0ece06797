#pragma once

#include <QDialog>

class QLineEdit;

// ssh asks for a password, a second factor or a host's key by running a program, which is this one again. The
// answer goes from that process straight to ssh, so the window's own process never holds it.
namespace tensorscope {

class LoginPrompt : public QDialog {
    Q_OBJECT

public:
    /// `hint` is ssh's `SSH_ASKPASS_PROMPT`: `confirm`, `none`, or empty.
    LoginPrompt(const QString& question, const QString& hint);
    QString answer() const;

private:
    /// Null for a question that has only yes and no.
    QLineEdit* m_secret = nullptr;
};

void askLoginsOver(QWidget& window);
bool isStartedForLogin();
/// Prints the answer, and gives the exit code.
int runLoginPrompt(const QString& question);

} // namespace tensorscope
