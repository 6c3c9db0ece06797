#include "views/export/WebPage.h"

#include <QBuffer>
#include <QRegularExpression>
#include <QTextDocument>
#include <QTextTable>

namespace tensorscope {
namespace {

using Rows = std::vector<QStringList>;

/// More is data for a program, and not a table to read.
constexpr qint64 largestTable = 4'000'000;
constexpr qint64 largestTableUnderFigure = 200'000;

constexpr auto pageStyle =
    "body{font:15px/1.45 Inter,Helvetica,Arial,sans-serif;color:#1d2330;background:#fff;max-width:60em;"
    "margin:2em auto;padding:0 1em}nav a{margin-right:1em}h2{margin-top:2em;border-bottom:1px solid #d5d9e0}"
    "h3{font-size:1em;overflow-wrap:anywhere}svg{max-width:100%;height:auto}p,summary{color:#5c6577}"
    "div{overflow:auto;max-height:40em}table{border-collapse:collapse;font-size:13px;"
    "font-variant-numeric:tabular-nums}td,th{padding:3px 10px;border-bottom:1px solid "
    "#e6e9ee;text-align:left;"
    "white-space:pre-wrap}th{position:sticky;top:0;background:#f4f5f8}*{font-variant-ligatures:none}";

/// Fails a writer once it has given so many bytes.
class BoundedBuffer : public QBuffer {
public:
    explicit BoundedBuffer(qint64 most)
        : m_most(most)
    {
        QBuffer::open(WriteOnly);
    }

    bool isFull = false;

protected:
    qint64 writeData(const char* bytes, qint64 count) override
    {
        isFull |= size() + count > m_most;
        return isFull ? -1 : QBuffer::writeData(bytes, count);
    }

private:
    qint64 m_most;
};

/// Undoes csvText().
Rows rowsOfCsv(const QString& text)
{
    static const QRegularExpression cell(R"re(\G(?:"((?:[^"]++|"")*+)"|([^,\n]*))([,\n]))re");
    static const QRegularExpression guard(R"(\A'(?=[-=+@\t\r]))");
    Rows rows(1);
    for (const QRegularExpressionMatch& match : cell.globalMatch(text)) {
        rows.back() << match.captured(1).replace("\"\"", "\"").append(match.captured(2)).remove(guard);
        if (match.captured(3) == u"\n")
            rows.emplace_back();
    }
    rows.pop_back();
    return rows;
}

/// Only the text of the first table's cells is taken, and none of their markup.
Rows rowsOfMarkdown(const QString& text)
{
    QTextDocument document;
    document.setMarkdown(text, QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub)
                                   | QTextDocument::MarkdownNoHTML);
    const auto* table = qobject_cast<QTextTable*>(document.rootFrame()->childFrames().value(0));
    Rows rows(table ? table->rows() : 0);
    for (int row = 0; row < std::ssize(rows); ++row) {
        for (int column = 0; column < table->columns(); ++column)
            rows[row] << table->cellAt(row, column).firstCursorPosition().block().text();
    }
    return rows;
}

QString tableHtml(const Rows& rows)
{
    QString html = "<div><table>\n";
    for (const QStringList& row : rows) {
        const QString tag = &row == &rows.front() ? "th" : "td";
        html += "<tr>";
        for (const QString& cell : row)
            html += '<' + tag + '>' + cell.toHtmlEscaped() + "</" + tag + '>';
        html += "</tr>\n";
    }
    return html + "</table></div>\n";
}

QString paragraph(const QString& text)
{
    return "<p>" + text.toHtmlEscaped() + "</p>\n";
}

} // namespace

QString WebPage::tableOf(const FigureRecipe& recipe, const Task& task)
{
    // Markdown is rounded for people. Without it, a picture of an array needs no table.
    auto data = std::ranges::find(recipe.data, "md", &DataFile::suffix);
    if (data == recipe.data.end() && !recipe.data.empty() && recipe.data.front().suffix == u"csv")
        data = recipe.data.begin();
    if (data == recipe.data.end())
        return {};
    const bool isMarkdown = data->suffix == u"md";
    const bool isUnderFigure = recipe.prepare && !isMarkdown;
    BoundedBuffer buffer(isUnderFigure ? largestTableUnderFigure : largestTable);
    const Result<void> written = attempt([&] { data->write(buffer, task); });
    if (buffer.isFull)
        return paragraph(Text::tr("The numbers are too many for this page."));
    if (!written)
        throw Error(written.error());

    const QString text = QString::fromUtf8(buffer.data());
    const QString table = tableHtml(isMarkdown ? rowsOfMarkdown(text) : rowsOfCsv(text));
    return isUnderFigure ? "<details><summary>" + data->description.toHtmlEscaped() + "</summary>" + table
                               + "</details>\n"
                         : table;
}

void WebPage::add(const ListedFigure& figure, const QByteArray& svg, const QString& table,
                  const QStringList& remarks)
{
    if (svg.isEmpty() && table.isEmpty() && remarks.isEmpty())
        return;
    QString head;
    if (!m_headings.contains(figure.pageTitle)) {
        m_headings << figure.pageTitle;
        head = QString("<h2 id=\"part%1\">%2</h2>\n")
                   .arg(m_headings.size())
                   .arg(figure.pageTitle.toHtmlEscaped());
    }
    if (figure.recipe.name.compare(figure.pageTitle, Qt::CaseInsensitive) != 0)
        head += "<h3>" + figure.recipe.name.toHtmlEscaped() + "</h3>\n";
    QString foot;
    for (const QString& remark : remarks)
        foot += paragraph(Text::tr("Note: %1.").arg(remark));
    QByteArray picture = svg.mid(svg.indexOf("<svg"));
    m_body += head.toUtf8() + picture.replace("<title>Tensorscope</title>", "") + (foot + table).toUtf8();
}

QByteArray WebPage::html(const QString& title) const
{
    QString links;
    for (qsizetype index = 0; index < m_headings.size(); ++index)
        links += QString("<a href=\"#part%1\">%2</a>").arg(index + 1).arg(m_headings[index].toHtmlEscaped());
    const QString head =
        QString("<!DOCTYPE html>\n<html><head><meta charset=\"utf-8\"/>\n"
                "<meta http-equiv=\"Content-Security-Policy\" "
                "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\"/>\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
                "<meta name=\"generator\" content=\"Tensorscope\"/>\n"
                "<title>%1</title>\n<style>%2</style></head>\n<body><h1>%1</h1>\n<nav>%3</nav>\n")
            .arg(title.toHtmlEscaped(), pageStyle, links);
    return head.toUtf8() + m_body + "</body></html>\n";
}

} // namespace tensorscope
