#include "views/pages/curves/summaries/ItemCard.h"

#include "views/common/Widgets.h"
#include "views/export/Writing.h"

#include <QFileDialog>
#include <QMenu>
#include <QPushButton>
#include <QRegularExpression>

namespace tensorscope {
namespace {

class ItemPanel : public QWidget {
public:
    ItemPanel()
    {
        summary->setForegroundRole(QPalette::PlaceholderText);
        summary->setFont(figureFont(12));
        summary->setContentsMargins(13, 0, 6, 0);
        QHBoxLayout* row = tightRow();
        row->addWidget(summary, 1);
        row->addWidget(button);
        QVBoxLayout* column = tightColumn(this);
        column->addLayout(row);
        column->addStretch();
    }

    QLabel* const summary = new ElidedLabel;
    QPushButton* const button = new QPushButton;
};

QString itemSummary(const std::vector<Tensor>& tensors, SeriesKind kind)
{
    if (tensors.empty())
        return Text::tr("nothing at this step");
    const Tensor& last = tensors.back();
    if (kind != SeriesKind::Audio)
        return dtypeName(last.dtype()) + ' ' + shapeText(last.shape());
    const QString sound = describeSound(last.readStrings().value(0));
    return tensors.size() == 1 ? sound : Text::tr("%1 clips of %2").arg(tensors.size()).arg(sound);
}

} // namespace

ItemCard::ItemCard(PageState& state, const Card& card)
    : RunPanelsCard(state, card, {300, 52})
    , m_saveJob(state.view.activity, tr("Saving the sound"))
{
}

void ItemCard::load(const Request& request)
{
    using Loaded = std::pair<std::vector<LoggedValues>, QStringList>;
    const auto read = [request](const Task& task) {
        Loaded loaded{request.load(task), {}};
        for (const LoggedValues& values : loaded.first)
            loaded.second << itemSummary(values.tensors, request.kind);
        return loaded;
    };
    start(request, read, [this](Loaded loaded) {
        m_values = std::move(loaded.first);
        describe(m_values);
        for (std::size_t index = 0; index < panelCount(); ++index) {
            panel<ItemPanel>(index).summary->setText(loaded.second[qsizetype(index)]);
            panel<ItemPanel>(index).button->setEnabled(!m_values[index].tensors.empty());
        }
    });
}

QWidget* ItemCard::makePanel()
{
    auto* item = new ItemPanel;
    item->button->setText(card().kind == SeriesKind::Audio ? tr("Save…") : tr("Open as a tensor"));
    connect(item->button, &QPushButton::clicked, this,
            [this, item, index = panelCount()] { act(index, *item->button); });
    return item;
}

void ItemCard::act(std::size_t index, QWidget& button)
{
    const LoggedValues& values = m_values[index];
    if (card().kind != SeriesKind::Audio)
        return state().openAsTensor(values.run.address, card().tags.front());

    const QString name = card().title() + '-' + QString::number(values.step);
    if (values.tensors.size() == 1)
        return saveSound(values.tensors.front(), name);
    QMenu* menu = popupMenu(this);
    for (std::size_t clip = 0; clip < values.tensors.size(); ++clip) {
        const auto save = [this, tensor = values.tensors[clip],
                           clipName = name + '-' + QString::number(clip)] { saveSound(tensor, clipName); };
        menu->addAction(tr("Clip %1…").arg(clip), this, save);
    }
    menu->popup(button.mapToGlobal(button.rect().bottomLeft()));
}

void ItemCard::saveSound(const Tensor& clip, const QString& name)
{
    static const QRegularExpression unsafe(R"([^\w-]+)");
    auto* dialog = new QFileDialog(this, tr("Save the sound"), QString(name).replace(unsafe, "_") + ".wav",
                                   tr("Sound (*.wav)"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    connect(dialog, &QFileDialog::fileSelected, this, [this, clip](const QString& path) {
        const auto write = [clip, path, writeFile = state().view.fileWriter()](const Task&) {
            writeFile(path, [&](QIODevice& file) { writeBytes(file, clip.readStrings().value(0)); });
            return path;
        };
        m_saveJob.start(write, [this](const Result<QString>& saved) {
            if (accept(saved))
                state().view.showMessage(tr("Saved %1").arg(*saved));
        });
    });
    dialog->open();
}

} // namespace tensorscope
