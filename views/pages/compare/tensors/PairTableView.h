#pragma once

#include "views/common/Tables.h"
#include "views/common/ViewContext.h"
#include "views/pages/compare/tensors/PairTableModel.h"

namespace tensorscope {

/// The table of paired tensors. Its selection and its order are the spec's.
class PairTableView : public RowTreeView {
    Q_OBJECT

public:
    explicit PairTableView(ViewContext& context);

    void setTable(PairTable table);
    const PairTable& table() const { return m_model->table(); }
    /// Marks the pair that is drawn, and the column that sorts.
    void follow(const CompareSpec& spec, const QString& shownPair);
    /// Puts the selected rows on the clipboard, with tabs between their cells.
    void copySelection();

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitColumns();

    ViewContext& m_context;
    PairTableModel* m_model = static_cast<PairTableModel*>(model());
    bool m_isFollowing = false;
};

} // namespace tensorscope
