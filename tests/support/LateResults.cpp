#include "support/LateResults.h"

#include "model/core/LatestJob.h"

#include <QCoreApplication>
#include <QScopedValueRollback>

#include <memory>

namespace tensorscope::testing {

LateResults::LateResults()
{
    qApp->installEventFilter(this);
}

LateResults::~LateResults()
{
    for (const QPointer<QObject>& job : m_jobs) {
        if (job)
            QCoreApplication::postEvent(job, std::make_unique<QEvent>(QEvent::User).release());
    }
}

void LateResults::letThrough(int count)
{
    for (; count > 0 && !m_jobs.empty(); --count) {
        const QPointer<QObject> job = m_jobs.front();
        m_jobs.pop_front();
        QEvent announcement(QEvent::User);
        const QScopedValueRollback<const QEvent*> passing(m_passing, &announcement);
        if (job)
            QCoreApplication::sendEvent(job, &announcement);
    }
}

bool LateResults::eventFilter(QObject* object, QEvent* event)
{
    if (event->type() != QEvent::User || event == m_passing || !qobject_cast<LatestJob*>(object))
        return false;
    m_jobs.emplace_back(object);
    return true;
}

} // namespace tensorscope::testing
