#pragma once

#include <QObject>
#include <QPointer>

#include <deque>

namespace tensorscope::testing {

/// While it lives, no job's result reaches the window until it is let through, as if every file were huge.
class LateResults : public QObject {
public:
    LateResults();
    ~LateResults() override;

    int waiting() const { return int(m_jobs.size()); }
    /// The oldest ones.
    void letThrough(int count);

protected:
    bool eventFilter(QObject* object, QEvent* event) override;

private:
    std::deque<QPointer<QObject>> m_jobs;
    const QEvent* m_passing = nullptr;
};

} // namespace tensorscope::testing
