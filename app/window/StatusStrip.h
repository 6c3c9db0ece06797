#pragma once

#include "model/core/Activity.h"
#include "views/common/Widgets.h"

#include <QProgressBar>
#include <QTimer>
#include <QWidget>

namespace tensorscope {

/// The window's last line: long work with its progress and Cancel, brief messages, and the read-out.
class StatusStrip : public QWidget {
    Q_OBJECT

public:
    explicit StatusStrip(Activity& activity);

    void showReadout(const QString& text);
    void showMessage(const QString& text);

private:
    void showProgress();

    Activity& m_activity;
    QLabel* m_message = elidedNote();
    QProgressBar* m_progress = new QProgressBar;
    QToolButton* m_cancel;
    QLabel* m_readout = new ElidedLabel;
    QTimer m_progressTimer;
    QTimer m_messageTimer;
};

} // namespace tensorscope
