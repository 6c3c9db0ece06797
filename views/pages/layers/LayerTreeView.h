#pragma once

#include "views/common/Tables.h"
#include "views/pages/layers/LayerTreeModel.h"
#include "views/pages/layers/WeightProfiles.h"

namespace tensorscope {

/// The layer table. It keeps what is expanded and selected from one tree to the next, by name.
class LayerTreeView : public RowTreeView {
    Q_OBJECT

public:
    explicit LayerTreeView(WeightProfiles& profiles);

    void display(std::shared_ptr<const LayerTree> tree, const LayersSpec& spec);
    const std::shared_ptr<const LayerTree>& tree() const { return m_model->tree(); }
    std::vector<int> selectedNodes() const;
    /// Selects the layer or scope and brings it into view; if there is none, nothing is selected.
    void goTo(const QString& name);

signals:
    void orderAsked(tensorscope::LayerOrder order, bool isDescending);
    void selectedNodesChanged();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    using NodeName = std::pair<int, QString>;

    NodeName nameOf(const QModelIndex& index) const;
    void restoreExpansion(bool opensAll);
    bool hasColumn(int column) const;
    bool isSortedBy(int column) const;
    int usualWidthOf(int column) const;
    void fitColumns();
    void sortBy(int column);
    void followLink(const QModelIndex& index);

    LayerTreeModel* m_model = static_cast<LayerTreeModel*>(model());
    LayersSpec m_spec;
    /// What the user has opened or closed.
    QHash<NodeName, bool> m_toggled;
    bool m_isRestoring = false;
};

} // namespace tensorscope
