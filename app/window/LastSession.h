#pragma once

#include "app/window/Documents.h"

#include <QTimer>

namespace tensorscope {

/// Saves the preferences and the workspace soon after each change, so that the next start can offer both even
/// if this process is killed. Pasted text is left out, as it may be anything that was on the clipboard.
class LastSession : public QObject {
public:
    LastSession(Workbench& bench, Documents& documents);
    ~LastSession() override;

    /// Of the workspace, in a folder that only the user can read.
    static QString path();

private:
    /// Gives the work, for any thread.
    std::function<bool(const Task&)> saving();

    Workbench& m_bench;
    QTimer m_soon;
    LatestJob m_job{m_bench.activity, {}};
    std::shared_ptr<std::mutex> m_writing = std::make_shared<std::mutex>();
};

} // namespace tensorscope
