#include "app/window/StatusStrip.h"

#include "views/common/Widgets.h"

#include <QProgressBar>
#include <QToolButton>

namespace tensorscope {

StatusStrip::StatusStrip(Activity& activity)
    : m_activity(activity)
    , m_message(new ElidedLabel)
    , m_progress(new QProgressBar)
    , m_cancel(new QToolButton)
    , m_readout(new ElidedLabel)
{
    m_message->setAccessibleName(tr("Status"));
    m_message->setForegroundRole(QPalette::PlaceholderText);
    m_progress->setAccessibleName(tr("Progress"));
    m_progress->setFixedSize(140, 6);
    m_progress->setTextVisible(false);
    m_cancel->setText(tr("Cancel"));
    m_cancel->setAutoRaise(true);
    m_readout->setAccessibleName(tr("Under the pointer"));
    m_readout->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_readout->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    auto* row = new QHBoxLayout;
    row->setContentsMargins(12, 0, 12, 0);
    row->setSpacing(10);
    row->addWidget(m_message);
    row->addWidget(m_progress);
    row->addWidget(m_cancel);
    row->addWidget(m_readout, 1);
    QVBoxLayout* layout = tightColumn(this);
    layout->addWidget(divider());
    layout->addLayout(row);
    setFixedHeight(28);

    // Work that ends before the first tick never flickers here.
    m_progressTimer.setInterval(200);
    m_messageTimer.setInterval(5000);
    m_messageTimer.setSingleShot(true);
    connect(&m_progressTimer, &QTimer::timeout, this, &StatusStrip::showProgress);
    connect(&m_messageTimer, &QTimer::timeout, this, &StatusStrip::showProgress);
    connect(m_cancel, &QToolButton::clicked, &activity, &Activity::cancelAll);
    connect(&activity, &Activity::busyChanged, this, [this](bool busy) {
        if (busy)
            return m_progressTimer.start();
        m_progressTimer.stop();
        showProgress();
    });
    showProgress();
}

void StatusStrip::showReadout(const QString& text)
{
    m_readout->setText(text);
}

void StatusStrip::showMessage(const QString& text)
{
    m_message->setText(text);
    m_messageTimer.start();
}

void StatusStrip::showProgress()
{
    constexpr int resolution = 1000;
    const Activity::Status status = m_activity.status();
    m_progress->setVisible(m_activity.isBusy());
    m_cancel->setVisible(m_activity.isBusy());
    m_progress->setRange(0, m_activity.isBusy() && status.progress < 0 ? 0 : resolution);
    m_progress->setValue(int(std::max(status.progress, 0.0) * resolution));
    if (!m_messageTimer.isActive())
        m_message->setText(m_activity.isBusy() ? status.label + u'…' : QString());
}

} // namespace tensorscope
