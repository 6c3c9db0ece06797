#pragma once

#include "model/core/LatestJob.h"
#include "model/layers/LayerTree.h"
#include "views/activations/ActivationOptions.h"
#include "views/common/OptionsPanel.h"
#include "views/common/ViewContext.h"

namespace tensorscope {

class WeightProfiles;

/// Fills the Layers page's side panel: the totals, the selection's subtotal, and the selected weight.
class LayersOptions : public QObject {
    Q_OBJECT

public:
    LayersOptions(ViewContext& context, OptionsPanel& panel, WeightProfiles& profiles, const InputBar& input);

    ActivationOptions& activations() const { return *m_activations; }
    void showParts(const Run* run, const QString& current);
    /// `tree` is null while there is none, and `tab` none while a report on the activations is up.
    void showTree(const LayerTree* tree, std::optional<LayersSpec::Tab> tab);
    void showSelection(std::shared_ptr<const LayerTree> tree, std::vector<int> nodes);

private:
    void showWeight();

    OptionsPanel& m_panel;
    WeightProfiles& m_profiles;
    LatestJob m_subtotalJob;
    QComboBox* m_part = choiceBox();
    QLabel* m_format;
    ActivationOptions* m_activations;
    QWidgetList m_totalRows;
    QWidgetList m_keepRows;
    QWidgetList m_graphRows;
    QWidgetList m_selectionRows;
    QWidgetList m_weightRows;
    QLineEdit* m_upTo = nullptr;
    std::optional<std::size_t> m_selectedWeight;
    std::shared_ptr<const LayerTree> m_tree;
};

} // namespace tensorscope
