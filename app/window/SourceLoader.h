#pragma once

#include "views/common/ViewContext.h"

#include <QTimer>

namespace tensorscope {

/// Keeps the store in line with the workspace's sources: reads new ones, drops closed ones, and follows
/// the rest on one timer. It polls, as network mounts send no change notices.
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
    void poll();
    void read(Follower& follower);
    void accept(Follower& follower, const Result<SourcePointer>& result);

    ViewContext& m_context;
    std::map<QString, std::unique_ptr<Follower>> m_followers;
    QTimer m_timer;
};

} // namespace tensorscope
