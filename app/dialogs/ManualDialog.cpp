#include "app/dialogs/ManualDialog.h"

#include "model/core/Limits.h"
#include "readers/containers/io/Location.h"
#include "views/common/Widgets.h"

#include <QAbstractTextDocumentLayout>
#include <QDesktopServices>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace tensorscope {
namespace {

constexpr int manualPictureWidth = 800;

struct ManualPage {
    QString markdown;
    std::map<QString, QImage> pictures;
};

ManualPage readManualPage(const QString& path, double pixelRatio)
{
    static const QRegularExpression picture(R"(!\[[^\]]*\]\(([^)]+)\))");
    const auto bytesOf = [](const Location& file) { return file.bytes().readAll(16 * limits::mebibyte); };
    const Location file(path);
    ManualPage page{QString::fromUtf8(bytesOf(file))};
    for (const QRegularExpressionMatch& match : picture.globalMatch(page.markdown)) {
        QImage& image = page.pictures[match.captured(1)];
        image = QImage::fromData(bytesOf(file.parent().child(match.captured(1))))
                    .scaledToWidth(int(manualPictureWidth * pixelRatio), Qt::SmoothTransformation);
        image.setDevicePixelRatio(pixelRatio);
    }
    return page;
}

void spaceOut(QTextDocument& document, const QColor& rule)
{
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        const bool isWithinCode = block.blockFormat().hasProperty(QTextFormat::BlockCodeFence)
                               && block.next().blockFormat().hasProperty(QTextFormat::BlockCodeFence);
        if (isWithinCode || QTextCursor(block).currentTable())
            continue;
        QTextBlockFormat format;
        format.setTopMargin(block.blockFormat().headingLevel() > 1 ? 20 : 0);
        format.setBottomMargin(block.textList() ? 4 : 9);
        QTextCursor(block).mergeBlockFormat(format);
    }
    for (QTextFrame* frame : document.rootFrame()->childFrames()) {
        if (auto* const table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setBorderCollapse(true);
            format.setBorderBrush(rule);
            format.setCellPadding(4);
            format.setBottomMargin(10);
            table->setFormat(format);
        }
    }
}

} // namespace

ManualDialog::ManualDialog(Activity& activity, const QString& folder, QWidget* parent)
    : QDialog(parent)
    , m_text(new QTextBrowser)
    , m_job(activity, tr("Opening the manual"))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Tensorscope Manual"));
    m_text->setOpenLinks(false);
    m_text->document()->setDocumentMargin(24);
    connect(m_text, &QTextBrowser::anchorClicked, this, &ManualDialog::follow);

    const QUrl start = QUrl::fromLocalFile(childPath(folder, "README.md"));
    m_back = pushButton(tr("Back"), tr("The page before"), [this] {
        m_visited.removeLast();
        showLast();
    });
    QPushButton* contents = pushButton(tr("Contents"), tr("The list of pages"),
                                       [this, start] { follow(start.resolved(QUrl("#documentation"))); });
    setLayout(vbox({hbox({m_back, contents, Gap{.stretch = 1}}, {10, 8, 10, 8}, 6), {m_text, 1}}));
    resize(QSize(manualPictureWidth + 80, 760).boundedTo(parent->size()));
    m_visited << start;
    showLast();
}

void ManualDialog::follow(const QUrl& link)
{
    const QUrl target = m_visited.back().resolved(link);
    if (!target.isLocalFile()) {
        QDesktopServices::openUrl(target);
        return;
    }
    m_visited << target;
    showLast();
}

void ManualDialog::showLast()
{
    m_back->setEnabled(m_visited.size() > 1);
    const QUrl shown = m_visited.back();
    const auto read = [shown, ratio = devicePixelRatioF()](const Task&) {
        return readManualPage(shown.toLocalFile(), ratio);
    };
    m_job.start(read, [this, shown](const Result<ManualPage>& page) {
        if (!page)
            return m_text->setPlainText(sentence(page.error()));
        m_text->setMarkdown(page->markdown);
        for (const auto& [name, picture] : page->pictures)
            m_text->document()->addResource(QTextDocument::ImageResource, QUrl(name), picture);
        m_text->document()->markContentsDirty(0, m_text->document()->characterCount());
        spaceOut(*m_text->document(), palette().color(QPalette::Mid));
        scrollToHeading(shown.fragment());
    });
}

void ManualDialog::scrollToHeading(const QString& anchor)
{
    static const QRegularExpression punctuation(R"([^\w -])");
    const QTextDocument& document = *m_text->document();
    // Asking for its size lays all of it out.
    document.size();
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0
            && block.text().toLower().remove(punctuation).replace(' ', '-') == anchor)
            return m_text->verticalScrollBar()->setValue(
                int(document.documentLayout()->blockBoundingRect(block).top()));
    }
}

} // namespace tensorscope
