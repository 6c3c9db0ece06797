#include "views/pages/curves/summaries/RunPanelsCard.h"

#include "views/common/Elision.h"
#include "views/pages/curves/StepSlider.h"

#include <QPainter>

namespace tensorscope {

/// A run's colour and name, and a quieter note at the right.
class RunCaption : public QWidget {
public:
    explicit RunCaption(const PageState& state)
        : m_state(state)
    {
        setFixedHeight(20);
    }

    void display(const ShownRun& run, const QString& note)
    {
        m_label = run.label;
        m_color = run.color;
        m_note = note;
        setAccessibleName(m_label + ", " + note);
        setToolTip(plainTip(m_label));
        update();
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        const Theme& theme = Theme::of(this);
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme.runColor(m_color));
        painter.drawEllipse(QPointF(4, height() / 2.0), 4, 4);
        painter.setFont(figureFont(11));
        painter.setPen(theme.mutedText);
        QRect taken;
        painter.drawText(rect(), Qt::AlignRight | Qt::AlignVCenter, m_note, &taken);
        const QRect room = rect().adjusted(13, 0, -taken.width() - 6, 0);
        painter.setFont(figureFont(12));
        painter.setPen(theme.text);
        painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine,
                         elidedAmong(m_state.index->runLabels, m_label, painter.font(), room.width()));
    }

private:
    const PageState& m_state;
    QString m_label;
    QString m_note;
    int m_color = 0;
};

RunPanelsCard::RunPanelsCard(PageState& state, const Card& card, QSize leastPanelSize)
    : CardFrame(state, card)
    , m_leastPanelSize(leastPanelSize)
    , m_slider(new StepSlider(state, card))
{
    m_grid->setContentsMargins(6, 0, 6, 2);
    m_grid->setHorizontalSpacing(12);
    m_grid->setVerticalSpacing(4);
    body().addLayout(m_grid, 1);
    m_pageText->setFont(figureFont(11));
    body().addLayout(hbox({{m_slider, 1}, Gap{}, Gap{6}, m_previous, m_pageText, m_next}, {6, 0, 0, 0}));

    connect(m_previous, &GlyphButton::clicked, this, [this] {
        m_first -= std::min<std::size_t>(m_first, 1);
        refreshBody();
    });
    connect(m_next, &GlyphButton::clicked, this, [this] {
        m_first += m_panels.size();
        refreshBody();
    });
}

void RunPanelsCard::refreshBody()
{
    constexpr QSize frameSize(24, 60);
    Request next{runsWithLogged(*state().runs, card().tags.front(), card().kind),
                 state().spec.chartFor(card()), card().kind};
    next.spec.step = state().cursor(card());
    next.theme = &Theme::of(this);

    const std::size_t total = next.runs.size();
    const std::size_t mostColumns = std::max(1, (width() - frameSize.width()) / m_leastPanelSize.width());
    const std::size_t mostRows = std::max(1, (height() - frameSize.height()) / m_leastPanelSize.height());
    const std::size_t capacity = mostColumns * mostRows;
    m_first = std::min(m_first, std::max<std::size_t>(total, 1) - 1) / capacity * capacity;
    next.first = m_first;
    next.count = std::min(capacity, total - m_first);
    // Rows of even length, and no more of them than are needed.
    const std::size_t rows = std::max<std::size_t>(1, (next.count + mostColumns - 1) / mostColumns);
    next.columns = int((next.count + rows - 1) / rows);

    m_slider->refresh();
    for (QWidget* part : std::initializer_list<QWidget*>{m_previous, m_pageText, m_next})
        part->setVisible(total > capacity);
    m_pageText->setText(next.count == 1
                            ? tr("run %1 of %2").arg(m_first + 1).arg(total)
                            : tr("runs %1–%2 of %3").arg(m_first + 1).arg(m_first + next.count).arg(total));
    m_previous->setEnabled(m_first > 0);
    m_next->setEnabled(m_first + next.count < total);

    if (isVisible())
        load(next);
}

void RunPanelsCard::arrangePanels(const Request& request)
{
    const bool isSame = m_panels.size() == request.count && m_columns == request.columns;
    m_columns = request.columns;
    for (; m_panels.size() > request.count; m_panels.pop_back())
        delete m_panels.back().box;
    while (m_panels.size() < request.count) {
        const Placed& placed = m_panels.emplace_back(new QWidget, new RunCaption(state()), makePanel());
        // Panels share the room evenly, whatever they hold.
        placed.box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        placed.box->setLayout(vbox({placed.caption, {placed.content, 1}}));
    }
    for (int index = 0; index < std::ssize(m_panels); ++index) {
        m_panels[index].run = request.runs[request.first + index];
        if (!isSame) {
            m_grid->removeWidget(m_panels[index].box);
            m_grid->addWidget(m_panels[index].box, index / m_columns, index % m_columns);
            m_panels[index].box->show();
        }
    }
    layout()->activate();
}

void RunPanelsCard::setCaption(std::size_t index, const QString& note)
{
    m_panels[index].caption->display(m_panels[index].run, note);
}

void RunPanelsCard::describe(const std::vector<LoggedValues>& values)
{
    QStringList notes;
    for (std::size_t index = 0; index < values.size(); ++index) {
        setCaption(index, stepText(values[index].step, values[index].unit));
        if (!values[index].note.isEmpty())
            notes << values[index].run.label + ": " + values[index].note;
    }
    setNotes(notes);
}

} // namespace tensorscope
