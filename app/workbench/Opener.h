#pragma once

#include "model/core/LatestJob.h"
#include "views/common/ViewContext.h"

namespace tensorscope {

/// Adds sources to the workspace, and turns to the page that suits them as soon as they show what they
/// are: a log folder to its curves, a checkpoint to its layers, an array to its heatmap, a NeRF to its
/// density, and two checkpoints to their comparison.
class Opener : public QObject {
    Q_OBJECT

public:
    explicit Opener(ViewContext& context);

    /// With `page`, it turns to that one whatever they hold.
    void open(const QStringList& paths, const std::optional<QString>& page = {},
              const std::optional<RawLayout>& raw = {});
    void openText(const QString& text);
    /// Reads an open source from another path, or with another layout.
    void replace(const SourceSpec& source);
    /// Leaves the page as it is, whatever the sources still loading turn out to hold.
    void forget();

private:
    void await(QStringList names, const std::optional<QString>& page);
    void chooseWhenReady();

    ViewContext& m_context;
    LatestJob m_job{m_context.activity, tr("Opening")};
    QStringList m_awaited;
    std::optional<QString> m_wantedPage;
    QString m_pageAtOpening = pageName::curves;
};

} // namespace tensorscope
