#pragma once

#include "model/core/Feed.h"
#include "views/common/Banner.h"
#include "views/common/ViewContext.h"
#include "views/pages/compare/density/DensityPair.h"
#include "views/render/RenderView.h"
#include "views/scene/SceneView.h"

#include <QWidget>

namespace tensorscope {

namespace nerf {
class SlicePane;
} // namespace nerf

/// Two NeRFs: a slice of A, B and B - A with one zoom and one crosshair, above their renders and both
/// surfaces in one scene, which share a camera.
class DensityPairView : public QWidget {
    Q_OBJECT

public:
    explicit DensityPairView(ViewContext& context);

    /// Finds out whether the sides are NeRFs, and says so with offerChanged(). The view need not be up.
    void probe(const Sides& sides);
    bool isOffered() const { return m_isOffered; }
    void follow(const Sides& sides);
    void pause();
    void forget();
    void fit();

    /// Nothing until both sides are read.
    std::optional<nerf::ResolvedSpec> resolved() const;
    /// Whether a side that has been read has no colour.
    bool lacksColour() const { return m_pair && !m_pair->hasColour(); }
    const std::shared_ptr<nerf::Cache>& cache() const { return m_cache; }

signals:
    void offerChanged();
    void settingChanged();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct OpenRequest {
        Snapshot snapshot;
        Sides sides;
        nerf::FieldOptions options;

        bool operator==(const OpenRequest&) const = default;
    };

    void placePanes();
    void advanceRenders(const nerf::ResolvedSpec& resolved);
    /// Stores a feed's result or its failure, and goes on.
    template <class T>
    std::function<void(Result<T>)> keepIn(Result<T>& place);
    void showPair(Result<DensityPair> pair);
    void showBanner();
    void advance();

    ViewContext& m_context;
    Banner* m_banner = new Banner;
    QWidget* m_body = new QWidget;
    std::array<nerf::SlicePane*, 3> m_panes{};
    std::array<nerf::RenderView*, 2> m_renders{
        new nerf::RenderView(tr("render of A"), m_context.activity, m_body),
        new nerf::RenderView(tr("render of B"), m_context.activity, m_body)};
    nerf::SceneView* m_scene = new nerf::SceneView(m_context.activity, m_body);

    std::shared_ptr<nerf::Cache> m_cache = std::make_shared<nerf::Cache>();
    std::optional<DensityPair> m_pair;
    Result<PairSlices> m_slices = PairSlices();
    Result<PairSurfaces> m_surfaces;
    bool m_isOffered = false;
    std::pair<SideIdentity, SideIdentity> m_probed;

    LatestJob m_probeJob{m_context.activity, tr("Comparing")};
    Feed<OpenRequest, DensityPair> m_openFeed;
    Feed<PairSlicesRequest, PairSlices> m_slicesFeed;
    Feed<PairSurfacesRequest, PairSurfaces> m_surfacesFeed;
};

} // namespace tensorscope
