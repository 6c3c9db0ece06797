#include "model/core/Numbers.h"
#include "views/pages/curves/summaries/SummaryCards.h"

#include <QRegularExpression>
#include <QTextEdit>
#include <QTextTable>

namespace tensorscope {
namespace {

struct ShownText {
    enum class Form { Plain, Table, Markdown };

    QString text;
    Form form = Form::Plain;
    bool isNumeric = false;

    bool operator==(const ShownText&) const = default;
};

/// Only text that plainly is Markdown, as it would eat the stars and line breaks of any other.
bool looksLikeMarkdown(const QString& text)
{
    constexpr qsizetype longestLaidOut = 20'000;
    static const QRegularExpression signs(R"(^(#{1,6} \S|```|[ :-]*\|[ :|-]*-[ :|-]*$)|\*\*\w[^*\n]*\*\*)",
                                          QRegularExpression::MultilineOption);
    return text.size() <= longestLaidOut && text.contains(signs);
}

ShownText shownTextOf(LoggedValues& values, const Task&)
{
    constexpr qsizetype longestShown = 100'000;
    ShownText shown;
    QStringList entries;
    for (const Tensor& tensor : values.tensors) {
        entries << loggedText(tensor);
        shown.isNumeric = isNumericTable(tensor);
        if (tensor.rank() >= 2)
            shown.form = ShownText::Form::Table;
    }
    shown.text = entries.join("\n\n");
    if (shown.form == ShownText::Form::Plain && looksLikeMarkdown(shown.text))
        shown.form = ShownText::Form::Markdown;
    if (shown.text.size() > longestShown) {
        values.note = Text::tr("the first %1 of %2 characters; Export has all")
                          .arg(groupedText(longestShown), groupedText(shown.text.size()));
        shown.text.truncate(longestShown);
    }
    return shown;
}

/// A press on the selection starts a new one, and never drags the text away. Qt runs a drag in a loop of its
/// own and then goes on using the view, which by then may have left with its run.
class TextView : public QTextEdit {
protected:
    void mousePressEvent(QMouseEvent* event) override
    {
        const bool startsSelection =
            event->button() == Qt::LeftButton && event->modifiers() != Qt::ShiftModifier;
        if (startsSelection && textCursor().hasSelection())
            setTextCursor(cursorForPosition(event->pos()));
        QTextEdit::mousePressEvent(event);
    }
};

class TextPanel : public QWidget {
public:
    TextPanel()
    {
        view->setReadOnly(true);
        view->setFrameShape(QFrame::NoFrame);
        view->viewport()->setBackgroundRole(QPalette::AlternateBase);
        setLayout(vbox({{view, 1}, {open, 0, Qt::AlignLeft}}, {}, 4));
    }

    void display(const ShownText& shown)
    {
        open->setVisible(shown.isNumeric);
        if (std::exchange(m_shown, shown) == shown)
            return;
        const bool isTable = shown.form == ShownText::Form::Table;
        QFont font = figureFont(12);
        if (isTable) {
            font.setFamilies({"DejaVu Sans Mono", "monospace"});
            font.setPixelSize(11);
        }
        view->setFont(font);
        view->setLineWrapMode(isTable ? QTextEdit::NoWrap : QTextEdit::WidgetWidth);
        if (shown.form != ShownText::Form::Markdown)
            return view->setPlainText(shown.text);

        // With HTML off, `![` is the one way to name a picture. A space of no width makes it a dead link.
        const QString harmless = QString(shown.text).replace("![", "!\u200b[");
        view->document()->setMarkdown(harmless,
                                      QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub)
                                          | QTextDocument::MarkdownNoHTML);
        for (QTextFrame* frame : view->document()->rootFrame()->childFrames()) {
            if (auto* table = qobject_cast<QTextTable*>(frame))
                flatten(*table);
        }
    }

    QTextEdit* const view = new TextView;
    QPushButton* const open = new QPushButton(Text::tr("Open as a heatmap"));

private:
    static void flatten(QTextTable& table)
    {
        QTextTableFormat format = table.format();
        format.setBorderCollapse(true);
        format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
        format.setBorderBrush(QColor(128, 136, 150, 110));
        format.setCellPadding(3);
        table.setFormat(format);
    }

    ShownText m_shown;
};

class TextCard : public RunPanelsCard {
public:
    TextCard(PageState& state, const Card& card)
        : RunPanelsCard(state, card, {300, 105})
    {
    }

private:
    void load(const Request& request) override { loadEach<TextPanel>(request, shownTextOf); }

    QWidget* makePanel() override
    {
        auto* text = new TextPanel;
        text->view->setAccessibleName(tr("Text of %1").arg(card().title()));
        connect(text->open, &QPushButton::clicked, this, [this, index = panelCount()] {
            state().openAsTensor(runOf(index).address, card().tags.front());
        });
        return text;
    }
};

} // namespace

CardFrame* makeTextCard(PageState& state, const Card& card)
{
    return new TextCard(state, card);
}

} // namespace tensorscope
