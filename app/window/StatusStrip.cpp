#include "app/window/StatusStrip.h"

namespace tensorscope {

StatusStrip::StatusStrip(Activity& activity)
    : m_activity(activity)
    , m_cancel(flatButton(tr("Cancel"), {}, [this] { m_activity.cancelAll(); }))
{
    m_message->setAccessibleName(tr("Status"));
    m_progress->setAccessibleName(tr("Progress"));
    m_progress->setFixedSize(140, 6);
    m_progress->setTextVisible(false);
    m_readout->setAccessibleName(tr("Under the pointer"));
    m_readout->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_readout->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    setLayout(vbox({divider(), hbox({m_message, m_progress, m_cancel, {m_readout, 1}}, {12, 0, 12, 0}, 10)}));
    setFixedHeight(28);

    // Work that ends before the first tick never flickers here.
    m_progressTimer.setInterval(200);
    m_messageTimer.setInterval(5000);
    m_messageTimer.setSingleShot(true);
    connect(&m_progressTimer, &QTimer::timeout, this, &StatusStrip::showProgress);
    connect(&m_messageTimer, &QTimer::timeout, this, &StatusStrip::showProgress);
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
