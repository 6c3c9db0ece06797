#include "views/activations/InputBar.h"

#include "views/activations/ModelInput.h"

#include <QFileDialog>

namespace tensorscope {
namespace {

/// Two models need only one tokenizer between them.
ModelAbilities jointAbilities(const std::vector<InputBar::Model>& models, Architecture confirmed,
                              const Task& task)
{
    std::optional<ModelAbilities> joint;
    for (const InputBar::Model& model : models) {
        ModelAbilities own = abilitiesOf(model.checkpoint.catalog(task), confirmed, task);
        if (!own.canRun && !own.needsConfirming())
            return own;
        own.takesText |= joint && joint->takesText;
        if (!joint || joint->canRun)
            joint = own;
    }
    return joint.value_or(ModelAbilities());
}

} // namespace

InputBar::InputBar(ViewContext& context)
    : m_context(context)
    , m_choose(pushButton(tr("Choose Input…"),
                          tr("A picture or an .npy file to run the model on. You can also drop one here."),
                          [this] { askForFile(); }))
    , m_confirm(pushButton(
          {}, tr("The file does not say so: other models have the same weights, and compute something else"),
          [this] {
              editInput(m_context.session, m_sources,
                        [this](ModelInput& input) { input.architecture = *abilities().advice->fitting; });
          }))
    , m_remove(flatButton(tr("Remove Input"), {},
                          [this] {
                              editInput(m_context.session, m_sources, [](ModelInput& input) {
                                  input = {.architecture = input.architecture};
                              });
                          }))
    , m_explain(flatButton({}, {},
                           [this] {
                               m_isExplaining = !m_isExplaining;
                               display();
                           }))
    , m_explanation(makeExplanation())
{
    m_confirm->setAccessibleName(tr("Confirm the architecture"));
    m_text->setAccessibleName(tr("Text"));
    m_text->setTextMargins(3, 0, 0, 0);
    connect(m_text, &QLineEdit::editingFinished, this, &InputBar::takeText);
    QLayout* line =
        hbox({{m_note, 1}, {m_text, 1}, m_remove, m_explain, m_confirm, m_choose}, {12, 5, 10, 5}, 8);
    setLayout(vbox({divider(), m_explanation, line}));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    hide();
}

QWidget* InputBar::makeExplanation()
{
    m_reason->setWordWrap(true);
    m_reason->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_reason->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_exportLine->setAccessibleName(tr("Export line"));
    m_exportLine->setReadOnly(true);
    QPushButton* copy = pushButton(tr("Copy Line"), {},
                                   [this] { m_context.copy(m_exportLine->text(), tr("Copied the line")); });
    m_exportRow = widgetWith(hbox({{m_exportLine, 1}, copy}, {}, 8));
    return widgetWith(vbox({m_reason, m_exportRow}, {12, 10, 10, 0}, 6));
}

ModelInput InputBar::input() const
{
    return sharedInput(m_context.workspace(), m_sources);
}

void InputBar::follow(const std::vector<Model>& models, bool isWanted)
{
    QStringList sources;
    Request request;
    for (const Model& model : models) {
        sources << model.source;
        request.first.push_back(model.checkpoint.contents);
    }
    // From one step to the next, what is known stays until more is, so that nothing flickers.
    if (std::exchange(m_sources, sources) != sources) {
        m_abilities = std::make_shared<ModelAbilities>();
        m_isExplaining = false;
        m_text->setModified(false);
        m_feed.forget();
    }
    m_isWanted = isWanted;
    request.second = input().architecture;

    const auto work = [models, confirmed = request.second](const Task& task) {
        return std::make_shared<ModelAbilities>(jointAbilities(models, confirmed, task));
    };
    m_feed.want(request, work, [this](const Result<std::shared_ptr<ModelAbilities>>& found) {
        // The page says what is wrong with a file that cannot be read.
        m_abilities = found.value_or(std::make_shared<ModelAbilities>());
        display();
        emit abilitiesChanged();
    });
    display();
}

QString InputBar::noteFor(const ModelInput& given) const
{
    const ModelAbilities& can = abilities();
    if (can.needsConfirming())
        return tr("These weights fit torchvision's %1.").arg(can.advice->fittingName);
    if (!can.canRun)
        return m_sources.size() > 1 ? tr("One of the two cannot be run.")
                                    : tr("This file cannot be run on an input.");
    if (can.takesText)
        return given.file.isEmpty() ? tr("Type a sentence and press Return to run the model on it")
                                    : tr("Input: %1. Or type a sentence").arg(given.label());
    return given.isSet() ? tr("Input: %1").arg(given.label())
                         : tr("Drop a picture or an .npy file here to see each layer's output for it.");
}

void InputBar::display()
{
    const ModelAbilities& can = abilities();
    setVisible(m_isWanted && can.isModel);
    const ModelInput given = input();
    m_note->setText(noteFor(given));
    m_note->setToolTip(plainTip(given.file));
    m_note->setVisible(!can.takesText);
    m_text->setPlaceholderText(noteFor(given));
    m_text->setVisible(can.takesText);
    if (!m_text->isModified() && m_text->text() != given.text)
        m_text->setText(given.text);
    m_choose->setVisible(can.canRun);
    m_remove->setVisible(given.isSet());
    m_confirm->setVisible(can.needsConfirming());

    const bool hasAdvice = !can.canRun && can.advice;
    m_explain->setVisible(hasAdvice);
    m_explanation->setVisible(hasAdvice && m_isExplaining);
    if (!hasAdvice)
        return;
    const RunAdvice& advice = *can.advice;
    m_confirm->setText(plainMenuText(tr("Run as %1").arg(advice.fittingName)));
    m_explain->setText(m_isExplaining ? tr("Hide") : advice.fitting ? tr("Another Model?") : tr("Why Not?"));
    const QString wayOut = advice.fitting
                             ? tr("If the model is another, export it with this line, and open that file:")
                             : tr("Export the model with this line, and open that file:");
    m_reason->setText(sentence(Error(advice.reason)) + ". "
                      + (advice.exportLine.isEmpty() ? QString() : wayOut));
    m_exportRow->setVisible(!advice.exportLine.isEmpty());
    m_exportLine->setText(advice.exportLine);
    m_exportLine->setCursorPosition(0);
}

bool InputBar::take(const QString& path)
{
    const ModelAbilities& can = abilities();
    if (can.canRun || can.needsConfirming())
        return takeModelInput(m_context.session, m_sources, path);
    // An array may be meant to be looked at, but whoever drops a picture on a model wants it run.
    if (!isVisible() || !isPictureFile(path))
        return false;
    m_isExplaining = true;
    display();
    return true;
}

void InputBar::takeText()
{
    if (!m_text->isModified())
        return;
    m_text->setModified(false);
    editInput(m_context.session, m_sources, [this](ModelInput& input) {
        input.text = m_text->text();
        input.file.clear();
    });
}

void InputBar::askForFile()
{
    const QString filter = tr("Arrays and pictures (*.npy *.%1)").arg(pictureSuffixes().join(" *."));
    auto* dialog = new QFileDialog(window(), tr("Choose the Model's Input"), {}, filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& path) {
        if (!takeModelInput(m_context.session, m_sources, path))
            m_context.showMessage(tr("A model's input must be an .npy, PNG or JPEG file"));
    });
    dialog->open();
}

} // namespace tensorscope
