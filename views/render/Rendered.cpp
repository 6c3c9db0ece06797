#include "views/render/Rendered.h"

#include "model/nerf/Photograph.h"
#include "views/render/PictureFiles.h"

#include <deque>

namespace tensorscope::nerf {
namespace {

/// Larger photographs are halved until they have no more pixels than this.
constexpr std::int64_t mostComparedPixels = 2'500'000;

std::int64_t pixelsIn(QSize size)
{
    return std::int64_t(size.width()) * size.height();
}

QSize halved(QSize size)
{
    return (size / 2).expandedTo({1, 1});
}

Rgb colourIn(const Picture& picture, std::size_t index)
{
    return Rgb::Map(&picture.colour[3 * index]);
}

Likeness likenessOf(const Picture& picture, const Picture& photograph)
{
    const ColorScale colors = differenceColors();
    double squares = 0;
    const QImage difference = imageOfPixels(picture.size, [&](std::size_t index) {
        const double square = (colourIn(picture, index) - colourIn(photograph, index)).squaredNorm() / 3;
        squares += square;
        return colors.colorOf(std::sqrt(square));
    });
    return {colourImage(photograph), difference, -10 * std::log10(squares / double(pixelsIn(picture.size)))};
}

/// One request's pictures, at any size. It reads the photograph once.
class Studio {
public:
    Studio(const RenderRequest& request, const Task& task)
        : m_request(request)
        , m_task(task)
    {
        if (request.photograph.isEmpty())
            return;
        Result<Photograph> read =
            attempt([&] { return Photograph(request.dataSets->photograph(request.photograph)); });
        if (!read) {
            m_problem = read.error();
            return;
        }
        m_photograph = std::move(*read);
        QSize size = m_photograph->size();
        while (pixelsIn(size) > mostComparedPixels)
            size = halved(size);
        m_request.exposure.camera = request.exposure.camera.resized(size);
    }

    QSize fullSize() const { return m_request.exposure.camera.size; }

    Rendered take(QSize size, RenderSettings::Quality quality) const
    {
        RenderSettings settings = m_request.exposure.settings;
        settings.quality = quality;
        const Picture picture =
            m_request.field->render(m_request.exposure.camera.resized(size), settings, m_task);
        const bool isExact = quality == RenderSettings::Quality::Exact;
        Rendered rendered{colourImage(picture), fullSize(), isExact && size == fullSize(), std::nullopt,
                          m_problem};
        if (m_photograph)
            rendered.likeness = likenessOf(picture, m_photograph->over(settings.background, picture.size));
        return rendered;
    }

private:
    RenderRequest m_request;
    const Task& m_task;
    std::optional<Photograph> m_photograph;
    std::optional<Error> m_problem;
};

/// The sizes of the exact pictures that come before the last, smallest first. A quick field needs none.
std::vector<QSize> sizesTowards(QSize full, const RenderRequest& request)
{
    constexpr double quickWork = 5e11;
    constexpr std::int64_t fewestPixels = 100 * 100;
    const double workPerPixel = double(request.field->cost()) * request.exposure.settings.samples;
    std::vector<QSize> sizes;
    for (QSize size = full;
         double(pixelsIn(size)) * workPerPixel > quickWork && pixelsIn(halved(size)) >= fewestPixels;) {
        size = halved(size);
        sizes.insert(sizes.begin(), size);
    }
    return sizes;
}

/// The newest finished pictures, so that going back a step or undoing a turn shows one at once.
class Album {
public:
    const Rendered* find(const RenderRequest& request) const
    {
        const auto found = std::ranges::find(m_entries, keyOf(request), &Entry::first);
        return found == m_entries.end() ? nullptr : &found->second;
    }

    void keep(const RenderRequest& request, const Rendered& rendered)
    {
        constexpr std::size_t mostPictures = 8;
        m_entries.emplace_back(keyOf(request), rendered);
        if (m_entries.size() > mostPictures)
            m_entries.pop_front();
    }

private:
    /// With the field's serial, so that no field is kept alive.
    using Key = std::pair<std::uint64_t, Exposure>;
    using Entry = std::pair<Key, Rendered>;

    static Key keyOf(const RenderRequest& request) { return {request.field->serial(), request.exposure}; }

    std::deque<Entry> m_entries;
};

Panel imagePanel(const QImage& image, QSize shape, const QString& title)
{
    Panel panel = Panel::bare([image](QPainter& painter, const QRectF& area, const Theme& theme) {
        painter.fillRect(area, theme.panel);
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.drawImage(area, image);
    });
    panel.title = title;
    panel.aspect = double(shape.width()) / shape.height();
    panel.headroom = 2;
    return panel;
}

} // namespace

QString Rendered::psnrText() const
{
    if (!likeness)
        return {};
    return Text::tr("PSNR %1 dB at %2×%3")
        .arg(likeness->psnr, 0, 'f', 2)
        .arg(image.width())
        .arg(image.height());
}

ColorScale differenceColors()
{
    return ColorScale(ValueScale({0, 0.3}), ColorMap::Magma);
}

Rendered renderExactly(const RenderRequest& request, const Task& task)
{
    const Studio studio(request, task);
    return studio.take(studio.fullSize(), RenderSettings::Quality::Exact);
}

Rendered renderQuickly(const RenderRequest& request, const Task& task)
{
    const Studio studio(request, task);
    const bool isQuick = sizesTowards(studio.fullSize(), request).empty();
    return studio.take(studio.fullSize(),
                       isQuick ? RenderSettings::Quality::Exact : RenderSettings::Quality::Rough);
}

RenderFeed::Work renderRefinement()
{
    return [album = std::make_shared<Album>()](const RenderRequest& request, const Task& task,
                                               const auto& publish) {
        // A photograph is read afresh, as its file may have changed.
        const bool isKept = request.photograph.isEmpty();
        if (const Rendered* kept = isKept ? album->find(request) : nullptr)
            return *kept;
        const Studio studio(request, task);
        publish(studio.take(studio.fullSize(), RenderSettings::Quality::Rough));
        for (const QSize size : sizesTowards(studio.fullSize(), request))
            publish(studio.take(size, RenderSettings::Quality::Exact));
        Rendered sharp = studio.take(studio.fullSize(), RenderSettings::Quality::Exact);
        if (isKept)
            album->keep(request, sharp);
        return sharp;
    };
}

Panel renderPanel(const Rendered& rendered)
{
    return imagePanel(rendered.image, rendered.size, {});
}

Figure renderedFigure(Figure figure, const Rendered& rendered)
{
    const QSize shape = rendered.size;
    if (!rendered.likeness) {
        figure.panels = {renderPanel(rendered)};
        return figure;
    }
    figure.panels = {imagePanel(rendered.image, shape, Text::tr("render")),
                     imagePanel(rendered.likeness->photograph, shape, Text::tr("photograph")),
                     imagePanel(rendered.likeness->difference, shape, Text::tr("difference"))};
    figure.colorBars = {{.colors = differenceColors(), .label = Text::tr("error"), .firstPanel = 2}};
    return figure;
}

} // namespace tensorscope::nerf
