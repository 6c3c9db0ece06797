#pragma once

#include "model/core/Feed.h"
#include "model/layers/LayerTree.h"
#include "views/pages/Page.h"
#include "views/pages/layers/MetadataView.h"

class QStackedWidget;
class QTabBar;

namespace tensorscope {

class ActivationPreview;
class Banner;
class EmptyState;
class GraphFinder;
class LayersOptions;
class LayerTreeView;
class WeightProfiles;

/// The selected part at the cursor's step: its layer table, its graph and its plain values.
class LayersPage : public Page {
    Q_OBJECT

public:
    explicit LayersPage(ViewContext& context);

    std::vector<FigureRecipe> figures(const Workspace& workspace) const override;
    bool copySelection() override;
    bool takeDroppedFile(const QString& path) override;
    std::optional<TensorAddress> shownAddress() const override;
    void forget() override;

protected:
    void refresh() override;
    void pause() override;

private:
    struct Loaded {
        std::shared_ptr<const LayerTree> tree;
        /// The checkpoint's own, else one of its run's.
        std::shared_ptr<const Graph> graph;
        MetadataRows metadata;
    };

    QLayout* makeHeader();
    void load(const Run& run, const Checkpoint& checkpoint, const LayersSpec& spec);
    void accept(const Result<Loaded>& loaded);
    void display(const LayersSpec& spec);

    void chooseLayer(const QString& name);
    void openRow(const QModelIndex& index);
    void copyRows(const QString& suffix);
    void showMenu(const QPoint& position);
    void keepUpTo(const QString& name);

    WeightProfiles* m_profiles;
    QTabBar* m_tabs = nullptr;
    QLineEdit* m_filter = nullptr;
    QLabel* m_heading = nullptr;
    Banner* m_banner;
    QStackedWidget* m_stack;
    EmptyState* m_empty;
    LayerTreeView* m_view;
    GraphFinder* m_finder;
    MetadataView* m_metadata;
    ActivationPreview* m_preview;
    LayersOptions* m_options;

    Feed<std::pair<std::shared_ptr<const Lazy<Catalog>>, Settings>> m_loadFeed;
    LatestJob m_copyJob;
    std::optional<TensorAddress> m_part;
    QString m_partTitle;
    QString m_nodeCount;
    Loaded m_loaded;
};

std::vector<FigureRecipe> layerFigures(const Snapshot& snapshot, const Workspace& workspace);

PageKind layersPage();

} // namespace tensorscope
