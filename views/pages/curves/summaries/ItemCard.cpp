#include "views/common/Widgets.h"
#include "views/export/Writing.h"
#include "views/pages/curves/summaries/SummaryCards.h"

#include <QFileDialog>
#include <QRegularExpression>

namespace tensorscope {
namespace {

struct Item {
    LoggedValues values;
    QString summary;
};

Item tensorItem(LoggedValues& values, const Task&)
{
    if (values.tensors.empty())
        return {values, Text::tr("nothing at this step")};
    return {values,
            dtypeName(values.tensors.back().dtype()) + ' ' + shapeText(values.tensors.back().shape())};
}

Item soundItem(LoggedValues& values, const Task& task)
{
    const std::vector<Tensor>& clips = values.tensors;
    if (clips.empty())
        return tensorItem(values, task);
    const QString sound = describeSound(clips.back().readStrings().value(0));
    return {values, clips.size() == 1 ? sound : Text::tr("%1 clips of %2").arg(clips.size()).arg(sound)};
}

class ItemPanel : public QWidget {
public:
    ItemPanel(const QString& text, const std::function<void(const LoggedValues&, QWidget&)>& act)
        : m_button(pushButton(text, {}, [this, act] { act(m_values, *m_button); }))
    {
        m_summary->setFont(figureFont(12));
        m_summary->setContentsMargins(13, 0, 6, 0);
        setLayout(vbox({hbox({{m_summary, 1}, m_button}), Gap{}}));
    }

    void display(Item item)
    {
        m_values = std::move(item.values);
        m_summary->setText(item.summary);
        m_button->setEnabled(!m_values.tensors.empty());
    }

private:
    LoggedValues m_values;
    QLabel* m_summary = elidedNote();
    QPushButton* m_button;
};

class ItemCard : public RunPanelsCard {
public:
    ItemCard(PageState& state, const Card& card)
        : RunPanelsCard(state, card, {300, 52})
    {
    }

private:
    void load(const Request& request) override
    {
        loadEach<ItemPanel>(request, request.kind == SeriesKind::Audio ? soundItem : tensorItem);
    }

    QWidget* makePanel() override
    {
        return new ItemPanel(card().kind == SeriesKind::Audio ? tr("Save…") : tr("Open as a tensor"),
                             std::bind_front(&ItemCard::act, this));
    }

    void act(const LoggedValues& values, QWidget& button)
    {
        if (card().kind != SeriesKind::Audio)
            return state().openAsTensor(values.run.address, card().tags.front());

        const QString name = card().title() + '-' + QString::number(values.step);
        if (values.tensors.size() == 1)
            return saveSound(values.tensors.front(), name);
        QMenu* menu = popupMenu(this);
        for (std::size_t clip = 0; clip < values.tensors.size(); ++clip) {
            const auto save = [this, tensor = values.tensors[clip],
                               clipName = name + '-' + QString::number(clip)] {
                saveSound(tensor, clipName);
            };
            menu->addAction(tr("Clip %1…").arg(clip), this, save);
        }
        menu->popup(button.mapToGlobal(button.rect().bottomLeft()));
    }

    void saveSound(const Tensor& clip, const QString& name)
    {
        static const QRegularExpression unsafe(R"([^\w-]+)");
        auto* dialog = new QFileDialog(this, tr("Save the sound"),
                                       QString(name).replace(unsafe, "_") + ".wav", tr("Sound (*.wav)"));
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

    LatestJob m_saveJob{state().view.activity, tr("Saving the sound")};
};

} // namespace

CardFrame* makeItemCard(PageState& state, const Card& card)
{
    return new ItemCard(state, card);
}

} // namespace tensorscope
