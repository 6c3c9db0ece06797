#pragma once

#include "views/common/ViewContext.h"

#include <QTimer>

namespace tensorscope {

/// Keeps the store in line with the workspace's sources and its models' inputs: reads new ones, drops closed
/// ones, and follows the rest on one timer. It polls, as network mounts send no change notices.
class SourceLoader : public QObject {
    Q_OBJECT

public:
    explicit SourceLoader(ViewContext& context);
    ~SourceLoader() override;

    /// Looks at every source now, and takes up any whose loading was cancelled.
    void reload();

private:
    struct Follower;

    void matchWorkspace();
    void put(const Follower& follower, const SourcePointer& source);
    void close(const QString& name);
    void poll();
    void read(Follower& follower);
    void accept(Follower& follower, const Result<SourcePointer>& result);

    ViewContext& m_context;
    std::map<QString, std::unique_ptr<Follower>> m_followers;
    QTimer m_timer;
    /// Given out while sources were loading. They are given anew, so that none depends on what was read
    /// first.
    std::vector<RunAddress> m_provisionalColors;
    /// Freeing a large source takes long. It is held until the views have let go of it, and then left to a
    /// worker.
    std::vector<std::shared_ptr<const void>> m_closed;
};

} // namespace tensorscope
