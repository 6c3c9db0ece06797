#include "views/export/FigurePreview.h"

#include "views/common/Widgets.h"
#include "views/export/FigureFile.h"

#include <QBuffer>
#include <QFontDatabase>
#include <QPainter>

namespace tensorscope {

FigurePreview::FigurePreview(Activity& activity)
    : m_job(activity, Text::tr("Preparing the preview"))
{
    setAccessibleName(Text::tr("Preview"));
}

void FigurePreview::showFigure(const FigureRecipe& recipe, const FigureOptions& options,
                               const QString& caption)
{
    const Result<FigureStyle> style = attempt([&] { return options.style(); });
    if (!style || !recipe.prepare) {
        m_job.cancel();
        return display({}, style ? Text::tr("This has data, but no picture") : sentence(style.error()));
    }
    const QSize pixels = style->pixelSize();
    const QSizeF millimetres = style->pageSize() * 25.4 / 96;
    const QString below = !caption.isEmpty() ? caption
                                             : Text::tr("%1 × %2 pixels, %3 × %4 mm")
                                                   .arg(pixels.width())
                                                   .arg(pixels.height())
                                                   .arg(millimetres.width(), 0, 'f', 0)
                                                   .arg(millimetres.height(), 0, 'f', 0);
    FigureStyle shown = *style;
    shown.isPreview = true;
    shown.scale = std::min(2 * devicePixelRatioF(), 1600 / std::max(shown.size.width(), shown.size.height()));
    const auto prepare = [recipe, shown](const Task& task) { return recipe.prepare(shown, task); };
    m_job.start(prepare, [this, shown, below](const Result<Painting>& painting) {
        FigureReport report;
        const Result<DraftImage> draft = painting.and_then([&](const Painting& paint) {
            return attempt([&] { return draftImage(paint, shown, &report); });
        });
        if (!draft)
            return display({}, sentence(draft.error()));
        const auto finish = [draft](const Task& task) { return draft->finished(task); };
        m_job.start(finish, [this, below, report](const Result<QImage>& picture) {
            display(picture.value_or(QImage()), picture ? below : sentence(picture.error()), report);
        });
    });
}

void FigurePreview::showText(const DataFile& file)
{
    const auto write = [file](const Task& task) {
        QBuffer buffer;
        buffer.open(QIODevice::WriteOnly);
        file.write(buffer, task);
        QStringList lines = QString::fromUtf8(buffer.data().left(1 << 18)).split('\n').mid(0, 60);
        for (QString& line : lines)
            line = line.size() > 500 ? line.left(500) + u'…' : line;
        return lines.join('\n');
    };
    m_job.start(write, [this](const Result<QString>& text) {
        display({}, text ? QString() : sentence(text.error()));
        m_text = text.value_or(QString());
        setAccessibleDescription(m_caption + m_text);
    });
}

void FigurePreview::display(QImage picture, QString caption, const FigureReport& report)
{
    m_text.clear();
    m_picture = std::move(picture);
    m_caption = std::move(caption);
    setAccessibleDescription(m_caption);
    update();
    onDrawn(report);
}

void FigurePreview::paintEvent(QPaintEvent*)
{
    const Theme& theme = Theme::of(this);
    QPainter painter(this);
    painter.fillRect(rect(), blend(theme.panel, theme.border, 0.55));
    const QRect room = rect().adjusted(20, 20, -20, -40);
    if (!m_text.isEmpty()) {
        painter.fillRect(room, theme.canvas);
        painter.setPen(theme.text);
        painter.setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
        return painter.drawText(room.adjusted(14, 12, -14, -12), Qt::AlignTop | Qt::TextWordWrap, m_text);
    }
    painter.setPen(theme.mutedText);
    if (m_picture.isNull())
        return painter.drawText(room, Qt::AlignCenter | Qt::TextWordWrap, m_caption);

    QRect page(QPoint(), m_picture.size().scaled(room.size(), Qt::KeepAspectRatio));
    page.moveCenter(room.center());
    painter.drawImage(page, m_picture.scaled(page.size() * devicePixelRatioF(), Qt::IgnoreAspectRatio,
                                             Qt::SmoothTransformation));
    painter.drawText(QRect(room.left(), page.bottom() + 6, room.width(), 22), Qt::AlignCenter, m_caption);
}

} // namespace tensorscope
