#pragma once

#include "model/core/Feed.h"
#include "model/layers/LayerTree.h"
#include "views/common/Banner.h"
#include "views/common/Widgets.h"
#include "views/pages/Page.h"
#include "views/pages/layers/ActivationPreview.h"
#include "views/pages/layers/LayerTreeView.h"
#include "views/pages/layers/LayersOptions.h"
#include "views/pages/layers/NextTokensView.h"
#include "views/pages/layers/OverviewView.h"
#include "views/pages/layers/graph/GraphView.h"

namespace tensorscope {

/// The selected part at the cursor's step: its layer table, its graph, its plain values, and what it computes
/// for an input.
class LayersPage : public Page {
    Q_OBJECT

public:
    explicit LayersPage(ViewContext& context);

    std::vector<FigureRecipe> figures(const Workspace& workspace) const override;
    void fit() override;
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
        /// The catalog's plain values whose names fit the filter.
        std::vector<const Properties::value_type*> metadata;
    };

    QLayout* makeHeader();
    void load(const Run& run, const Checkpoint& checkpoint, const LayersSpec& spec);
    void accept(const Result<Loaded>& loaded);
    void display(const LayersSpec& spec);

    void connectActivations();
    void chooseTab(int index);
    /// The overview or the next tokens, if one of them is up in place of a tab of the model's own.
    ActivationSpec::View activationView() const;
    void displayActivations(bool showsOutput);
    void chooseLayer(const QString& name);
    void openLayer(const QString& name, const QString& page);
    void openRow(const QModelIndex& index);
    void copyRows(const QString& suffix);
    void fillMenu(QMenu& menu, QPoint position);
    void keepUpTo(const QString& name);

    WeightProfiles* m_profiles = new WeightProfiles(context().activity, this);
    QTabBar* m_tabs = nullptr;
    QLineEdit* m_filter = filterBox(tr("Filter by name, type or shape"));
    QLabel* m_heading = elidedNote();
    Banner* m_banner = new Banner;
    EmptyState* m_empty = new EmptyState;
    LayerTreeView* m_view = new LayerTreeView(*m_profiles);
    GraphView* m_graph = new GraphView(context());
    TextTable* m_metadata = new TextTable(tr("Metadata"), {tr("Name"), tr("Value")});
    OverviewView* m_overview = new OverviewView(context().activity);
    NextTokensView* m_nextTokens = new NextTokensView(context().activity);
    /// In the order of the tabs.
    QStackedWidget* m_stack = stackOf({m_view, m_graph, m_metadata, m_overview, m_nextTokens, m_empty});
    InputBar* m_input = new InputBar(context());
    ActivationPreview* m_preview = new ActivationPreview(context());
    LayersOptions* m_options = new LayersOptions(context(), *options(), *m_profiles, *m_input);

    Feed<std::pair<std::shared_ptr<const Lazy<Catalog>>, Settings>> m_loadFeed{context().activity,
                                                                               tr("Reading the layers")};
    std::optional<TensorAddress> m_part;
    QString m_partTitle;
    QString m_nodeCount;
    /// The chosen layer, when the table's selection was last brought in line with it.
    QString m_layer;
    Loaded m_loaded;
};

PageKind layersPage();

} // namespace tensorscope
