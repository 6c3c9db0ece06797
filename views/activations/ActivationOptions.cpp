#include "views/activations/ActivationOptions.h"

#include "model/core/Paths.h"
#include "model/spec/InputFiles.h"
#include "views/activations/ModelInput.h"

#include <QProcess>

namespace tensorscope {

ActivationOptions::ActivationOptions(ViewContext& context, OptionsPanel& panel, const InputBar& bar)
    : QObject(&panel)
    , m_context(context)
    , m_panel(panel)
    , m_bar(bar)
    , m_heading(panel.addSection(tr("Activations")))
{
    addOutputRows();
    addInputRows();
    showRows();
}

ActivationSpec ActivationOptions::spec() const
{
    return activationsOf(m_context.workspace(), m_bar.sources().value(0));
}

void ActivationOptions::edit(const std::function<void(ActivationSpec&)>& change)
{
    m_context.session.edit(
        [&](Workspace& workspace) { editActivations(workspace, m_bar.sources().value(0), change); });
}

Binding<QString> ActivationOptions::bindSetting(const QString& name)
{
    const auto set = [this, name](const QString& text) {
        edit([&](ActivationSpec& edited) { setFieldText(edited, name, text); });
    };
    return {[this, name] { return settingsOf(spec())[name].join(' '); }, set};
}

Binding<QString> ActivationOptions::bindFeeds()
{
    const auto get = [this] {
        QStringList words;
        for (const QString& feed : m_bar.input().feeds)
            words << (feed.contains(' ') ? '"' + feed + '"' : feed);
        return words.join(' ');
    };
    const auto set = [this](const QString& text) {
        Settings typed =
            withInputFiles({{"feed", QProcess::splitCommand(text)}}, [this](const QString& file) {
                return m_context.snapshot().findSource(file) ? file : meantPath(file);
            });
        editInput(m_context.session, m_bar.sources(),
                  [&](ModelInput& input) { input.feeds = typed["feed"]; });
    };
    return {get, set};
}

void ActivationOptions::addOutputRows()
{
    m_layer->setMaxVisibleItems(24);
    m_panel.addRow(tr("Layer"), m_layer,
                   tr("Whose output to show. A click in the layer table picks one too."));
    connect(m_layer, &QComboBox::textActivated, this,
            [this](const QString& name) { edit([&](ActivationSpec& edited) { edited.chooseLayer(name); }); });
    m_channel =
        m_panel.addText(tr("Channel"), tr("all"), bindSetting("channel"), tr("Only this channel or head"));
    const Binding<bool> overlay{
        [this] { return spec().overlaysInput; },
        [this](bool isOn) { edit([&](ActivationSpec& edited) { edited.overlaysInput = isOn; }); }};
    m_overlay = m_panel.addCheck(tr("Lay over the input"), overlay,
                                 tr("The picture shows through each channel, in grey"));

    m_position->setMaxVisibleItems(24);
    m_panel.addRow(tr("At token"), m_position, tr("Where in the text the model predicts"));
    connect(m_position, &QComboBox::activated, this,
            [this](int position) { edit([&](ActivationSpec& edited) { edited.position = position; }); });
    m_count = m_panel.addText(tr("How many"), QString::number(ActivationSpec().likeliestCount),
                              bindSetting("top"), tr("The number of tokens for each block"));
}

void ActivationOptions::addInputRows()
{
    const auto setScaling = [this](int index) {
        editInput(m_context.session, m_bar.sources(),
                  [&](ModelInput& input) { input.scaling = inference::PictureScaling(index); });
    };
    m_scaling = m_panel.addChoice(
        tr("Pixels"), {tr("Automatic"), tr("0 to 1"), tr("−1 to 1"), tr("0 to 255")},
        {[this] { return int(m_bar.input().scaling); }, setScaling},
        tr("What the picture's values become. Automatic is what the model says, else 0 to 1."));
    m_feeds = m_panel.addText(
        tr("Feed"), tr("name=value"), bindFeeds(),
        tr("Further inputs, with spaces between them, such as keep_prob=1 or mask=/data/mask.npy"));
    const auto withdraw = [this](bool) {
        editInput(m_context.session, m_bar.sources(),
                  [](ModelInput& input) { input.architecture = Architecture::Unconfirmed; });
    };
    m_architecture = m_panel.addCheck(tr("Run as confirmed"), {[] { return true; }, withdraw},
                                      tr("The file does not say what model it is; you have"));
}

void ActivationOptions::display(std::optional<ActivationSpec::View> view)
{
    m_view = view;
    // The panel heard of the change before the bar knew its model.
    m_panel.followSession();
    showRows();
}

void ActivationOptions::showOutput(const Activation* output)
{
    m_isFromPicture = output && output->isFromPicture;
    m_canOverlay = output && output->canOverlay;
    m_hasChannels = output && std::ranges::any_of(output->labels, [](const AxisLabel& label) {
                        return label.meaning == AxisMeaning::Head || label.meaning == AxisMeaning::Channel;
                    });
    showRows();
}

void ActivationOptions::showTokens(const QStringList& tokens, int position)
{
    QStringList items;
    for (const QString& token : tokens)
        items << QString::number(items.size()) + "  " + visibleToken(token);
    setChoices(*m_position, items);
    m_position->setCurrentIndex(position);
}

void ActivationOptions::showRows()
{
    using View = ActivationSpec::View;
    const ModelAbilities& can = m_bar.abilities();
    const ActivationSpec chosen = spec();
    const ModelInput input = m_bar.input();
    const bool isRunning = m_view && m_bar.isRunning();
    const bool showsOutput = isRunning && m_view == View::Output;
    const bool isConfirmed = m_view && can.canRun && can.advice;

    const QString layer = chosen.layer.isEmpty() ? can.firstLayer : chosen.layer;
    const QStringList layers = can.layers.contains(layer) ? can.layers : can.layers + QStringList{layer};
    setChoices(*m_layer, layers);
    m_layer->setCurrentIndex(int(layers.indexOf(layer)));
    if (isConfirmed)
        m_architecture->setText(plainMenuText(tr("Run as %1").arg(can.advice->fittingName)));

    // A known transformer has only the one input.
    const bool mayNeedFeeds =
        isRunning && (!can.takesText || m_bar.sources().size() > 1 || !input.feeds.isEmpty());
    m_panel.setRowVisible(m_heading, showsOutput || mayNeedFeeds || isConfirmed
                                         || (isRunning && m_view == View::NextTokens));
    m_panel.setRowVisible(m_layer, showsOutput);
    m_panel.setRowVisible(m_channel, showsOutput && (m_hasChannels || chosen.channel));
    m_panel.setRowVisible(m_overlay, showsOutput && m_canOverlay);
    m_panel.setRowsVisible({m_position, m_count}, isRunning && m_view == View::NextTokens);
    m_panel.setRowVisible(m_scaling, isRunning && (m_isFromPicture || isPictureFile(input.file)));
    m_panel.setRowVisible(m_feeds, mayNeedFeeds);
    m_panel.setRowVisible(m_architecture, isConfirmed);
}

} // namespace tensorscope
