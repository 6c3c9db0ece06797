#include "views/pages/layers/LayersOptions.h"

#include "model/core/Numbers.h"
#include "model/diagram/GraphSpec.h"
#include "model/graph/Graph.h"
#include "views/common/Theme.h"
#include "views/common/Widgets.h"
#include "views/pages/layers/WeightProfiles.h"

namespace tensorscope {

LayersOptions::LayersOptions(ViewContext& context, OptionsPanel& panel, WeightProfiles& profiles,
                             const InputBar& input)
    : QObject(&panel)
    , m_panel(panel)
    , m_profiles(profiles)
    , m_subtotalJob(context.activity, tr("Counting"))
{
    Session& session = context.session;
    m_totalRows = panel.addReadings(
        tr("Model"), {tr("Parameters"), tr("Trainable"), tr("Non-trainable"), tr("Size"), tr("Optimizer")});
    m_totalRows[1]->setFont(figureFont(13, QFont::DemiBold));
    m_totalRows.back()->setToolTip(tr("Values of optimizer state, which are no parameters"));
    m_format = panel.addReading(tr("Format"));

    panel.addRow(tr("Part"), m_part, tr("This step has several files; the totals are for one"));
    connect(m_part, &QComboBox::textActivated, this, [&context](const QString& name) {
        if (const auto part = selectedPart(context.snapshot(), context.workspace()))
            context.session.edit([&](Workspace& workspace) {
                workspace.selection = {part->source, part->run, name};
            });
    });

    m_activations = new ActivationOptions(context, panel, input);

    m_keepRows << panel.addSection(tr("Keep only"));
    m_upTo = panel.addText(tr("Up to"), tr("a layer"), bindField<LayersSpec>(session, "up-to"),
                           tr("Only what this layer depends on. A row's context menu sets it too."));
    m_keepRows << panel.addText(tr("Scope"), tr("a prefix or glob"), bindField<LayersSpec>(session, "scope"));

    m_graphRows << panel.addSection(tr("Nodes"));
    m_graphRows << panel.addChoice(
        tr("Colour"), {tr("Type"), tr("Parameters"), tr("Activation size"), tr("Change"), tr("Difference")},
        bindSpec(session, &GraphSpec::color),
        tr("The change is since the previous checkpoint, and the difference from Compare's other side"));
    m_graphRows << panel.addText(tr("Op type"), tr("Conv2D"), bindField<LayersSpec>(session, "op"),
                                 tr("A name or a glob"));
    const Binding<bool> auxiliary = bindSpec(session, &LayersSpec::nodes, &NodeFilter::showsAuxiliary);
    m_graphRows << panel.addCheck(tr("Gradients, initializers, savers"), auxiliary,
                                  tr("Also show the nodes that only serve training, and draw the constants"));
    m_graphRows << panel.addCheck(tr("As a list"), bindSpec(session, &GraphSpec::showsList),
                                  tr("The file's nodes, each with the name that fetches it"));

    m_selectionRows =
        panel.addReadings(tr("Selection"), {tr("Subtotal"), tr("Of the model"), tr("Its size")});
    m_weightRows = panel.addReadings(
        tr("Weight"), {tr("Name"), tr("Min"), tr("Max"), tr("Mean"), tr("Std"), tr("Zeros"), tr("NaN, Inf")});

    connect(&profiles, &WeightProfiles::arrived, this, &LayersOptions::showWeight);
    showParts(nullptr, {});
    showTree(nullptr, {});
    showSelection(nullptr, {});
}

void LayersOptions::showParts(const Run* run, const QString& current)
{
    constexpr int mostListed = 200;
    QStringList names;
    for (std::size_t index = 0; run && index < run->parts.size() && names.size() < mostListed; ++index) {
        if (run->parts[index].kind != Part::Kind::Array || run->parts[index].name == current)
            names << run->parts[index].name;
    }
    setChoices(*m_part, names);
    m_part->setCurrentText(current);
    m_panel.setRowVisible(m_part, names.size() > 1);
}

void LayersOptions::showTree(const LayerTree* tree, std::optional<LayersSpec::Tab> tab)
{
    const bool hasTensors = tree && !tree->catalog().tensors.empty();
    m_panel.setRowsVisible(m_totalRows, tree && !tree->whyNoModel());
    m_panel.setRowsVisible(m_keepRows, tab == LayersSpec::Tab::Layers && (hasTensors || m_tree));
    m_panel.setRowVisible(m_upTo,
                          tab == LayersSpec::Tab::Layers
                              && (tree ? tree->table().recordsConnections : !m_upTo->text().isEmpty()));
    m_panel.setRowsVisible(m_graphRows, tree && tab == LayersSpec::Tab::Graph);
    m_panel.setRowVisible(m_format, tree);
    if (!tree)
        return;

    const ParameterCount& count = tree->table().count;
    const int optimizer = tree->find(LayerTree::Node::Kind::Apart, Text::tr("Optimizer state"));
    setReadings(m_totalRows,
                {groupedText(count.total()), groupedText(count.trainable), groupedText(count.nonTrainable),
                 byteSizeText(count.bytes),
                 optimizer < 0 ? QString() : groupedText(tree->node(optimizer).count.uncounted)});
    m_panel.setRowVisible(m_totalRows.back(), optimizer >= 0 && !tree->whyNoModel());
    m_format->setText(tree->catalog().format);
    m_format->setToolTip(plainTip(tree->catalog().format));
}

void LayersOptions::showSelection(std::shared_ptr<const LayerTree> tree, std::vector<int> nodes)
{
    m_tree = std::move(tree);
    m_selectedWeight = nodes.size() == 1 ? m_tree->node(nodes.front()).tensor : std::nullopt;
    m_panel.setRowsVisible(m_selectionRows, !nodes.empty());
    m_panel.setRowsVisible(m_weightRows, m_selectedWeight.has_value());
    showWeight();
    if (nodes.empty())
        return m_subtotalJob.cancel();

    const auto count = [counted = m_tree, nodes = std::move(nodes)](const Task&) {
        return counted->subtotal(nodes);
    };
    m_subtotalJob.start(count, [this](const Result<ParameterCount>& subtotal) {
        if (!subtotal)
            return;
        const auto all = double(std::max<std::int64_t>(m_tree->table().count.total(), 1));
        setReadings(m_selectionRows, {groupedText(subtotal->total()),
                                      roundedText(100 * double(subtotal->total()) / all, 3) + " %",
                                      byteSizeText(subtotal->bytes)});
    });
}

void LayersOptions::showWeight()
{
    if (!m_selectedWeight)
        return;
    const TensorEntry& entry = m_tree->catalog().tensors[*m_selectedWeight];
    QStringList texts{entry.label.isEmpty() ? entry.name : entry.label};
    m_weightRows[1]->setToolTip(plainTip(entry.name));
    const Result<WeightProfile>* profile = m_profiles.find(*m_selectedWeight, true);
    m_weightRows[2]->setToolTip(profile && !*profile ? plainTip(profile->error().message()) : QString());
    if (profile && !*profile) {
        texts << profile->error().cause();
    } else if (profile) {
        const Statistics& all = (*profile)->statistics;
        const DType dtype = entry.tensor.dtype();
        if (all.finite() > 0)
            texts << valueText(dtype, all.min) << valueText(dtype, all.max)
                  << roundedText(double(all.mean), 6) << roundedText(all.deviation(), 6);
        else
            texts << QStringList(4, QStringLiteral("–"));
        texts << groupedText(all.zeros) << groupedText(all.nan) + ",  " + groupedText(all.inf);
    }
    setReadings(m_weightRows, texts);
}

} // namespace tensorscope
