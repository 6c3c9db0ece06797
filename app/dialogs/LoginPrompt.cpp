#include "app/dialogs/LoginPrompt.h"

#include "app/workbench/Preferences.h"
#include "readers/containers/remote/Access.h"
#include "views/common/Widgets.h"

#include <QDialogButtonBox>
#include <QWindow>

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

namespace tensorscope {
namespace {

/// It holds the window that the prompt belongs over.
constexpr auto loginVariable = "TENSORSCOPE_LOGIN_OVER";

} // namespace

LoginPrompt::LoginPrompt(const QString& question, const QString& hint)
{
    setWindowTitle(tr("Tensorscope: ssh asks"));
    QLabel* label = plainLabel(question.trimmed());
    label->setWordWrap(true);
    label->setMinimumWidth(460);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    QVBoxLayout* column = vbox({label}, {18, 16, 18, 14}, 12);

    if (hint == u"confirm" || question.contains(u"(yes/no")) {
        buttons->addButton(QDialogButtonBox::Yes)->setAutoDefault(false);
    } else if (hint != u"none") {
        m_secret = new QLineEdit;
        m_secret->setEchoMode(QLineEdit::Password);
        m_secret->setAccessibleName(tr("Answer"));
        column->addWidget(m_secret);
        buttons->addButton(QDialogButtonBox::Ok);
    }
    column->addWidget(buttons);
    setLayout(column);
    // A button is the default only once it is in its dialog.
    buttons->button(m_secret ? QDialogButtonBox::Ok : QDialogButtonBox::Cancel)->setDefault(true);
}

QString LoginPrompt::answer() const
{
    return m_secret ? m_secret->text() : "yes";
}

void askLoginsOver(QWidget& window)
{
    remote::askThrough(QApplication::applicationFilePath(),
                       {QString("%1=%2").arg(loginVariable).arg(window.winId())});
}

bool isStartedForLogin()
{
    return qEnvironmentVariableIsSet(loginVariable);
}

int runLoginPrompt(const QString& question)
{
    // It goes with ssh, when the window is closed meanwhile.
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    // If ssh has gone already, the parent is whoever adopts orphans, such as the user's systemd.
    if (::getpgid(::getppid()) != ::getpgrp())
        return 1;
    applyNamedTheme(Preferences::load().theme);
    const bool isOnX11 = QGuiApplication::platformName() == u"xcb";
    const std::unique_ptr<QWindow> window(isOnX11 ? QWindow::fromWinId(qgetenv(loginVariable).toULongLong())
                                                  : nullptr);
    LoginPrompt prompt(question, qEnvironmentVariable("SSH_ASKPASS_PROMPT"));
    prompt.winId();
    prompt.windowHandle()->setTransientParent(window.get());
    if (prompt.exec() == QDialog::Accepted)
        return int(std::puts(prompt.answer().toUtf8().constData()) < 0);
    // ssh would take a refusal for an empty password, which counts as a wrong one, and would ask again.
    ::kill(::getppid(), SIGKILL);
    return 1;
}

} // namespace tensorscope
