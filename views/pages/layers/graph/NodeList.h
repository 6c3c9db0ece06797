#pragma once

#include "model/core/Feed.h"
#include "model/diagram/GraphChoice.h"
#include "views/common/Tables.h"

namespace tensorscope {

/// The nodes that pass the filter, as the file has them: constants and the insides of functions too.
class NodeList : public TextTable {
    Q_OBJECT

public:
    explicit NodeList(Activity& activity);

    void display(const GraphChoice& choice);
    void forget() { m_feed.forget(); }

    /// Its graph is null until the first rows have come.
    const ModelGraph& modelGraph() const { return m_found.model; }
    std::size_t nodeAt(const QModelIndex& index) const { return m_found.nodes[index.row()]; }
    /// The node is chosen even if the filter hides its row.
    void walkTo(std::size_t node);

signals:
    /// None if the graph has been replaced.
    void chosen(std::optional<std::size_t> node);
    /// "12 of 340 nodes"
    void counted(const QString& text);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Found {
        ModelGraph model;
        /// The rows' nodes, ascending.
        std::vector<std::size_t> nodes;
        std::ptrdiff_t total = 0;
        /// That of the workspace's node.
        std::optional<int> chosenRow;
    };

    Found m_found;
    Feed<std::tuple<std::shared_ptr<const Lazy<Catalog>>, QString, QString, bool>> m_feed;
};

} // namespace tensorscope
