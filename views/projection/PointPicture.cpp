#include "views/projection/PointPicture.h"

#include "model/core/Numbers.h"
#include "model/mesh/ColoredMesh.h"
#include "model/tensor/AxisLabels.h"
#include "views/scene/ModelScene.h"

#include <numeric>

namespace tensorscope {
namespace {

constexpr std::size_t mostLabels = 150;

QColor classColor(int index, const Theme& theme)
{
    // The ninth and tenth run colours are too like the first ones, and ten classes are common.
    static constexpr std::array<QRgb, 2> onLight{0x6a3dc8, 0x6b4423};
    static constexpr std::array<QRgb, 2> onDark{0x9b6bff, 0xa87850};
    if (index < 0)
        return blend(theme.canvas, theme.mutedText, 0.45);
    return index == 8 || index == 9 ? QColor((theme.isDark ? onDark : onLight)[index - 8])
                                    : theme.runColor(index);
}

QString projectionNote(const Projection& projection)
{
    const ProjectionMethod& method = projection.method;
    const QString shape = shapeText(projection.shape);
    QStringList parts{stepText(projection.step, projection.unit)};
    if (method.kind == ProjectionMethod::Kind::Pca) {
        const double share = std::reduce(projection.shares.begin(), projection.shares.end());
        parts << Text::tr("PCA of %1, %2 % of the variance").arg(shape, roundedText(100 * share, 3));
    } else {
        parts << Text::tr("UMAP of %1").arg(shape);
    }
    if (method.normalizes)
        parts << Text::tr("rows of length 1");
    if (projection.alignedTo)
        parts << Text::tr("aligned to %1").arg(stepText(projection.alignedTo, projection.unit));
    if (projection.isRough)
        parts << Text::tr("unfinished");
    parts.removeAll({});
    return parts.join("  ·  ");
}

void addColors(PointPicture& picture, const PointClasses& classes, const Theme& theme)
{
    picture.colors.assign(picture.projection->points.rows(), theme.runColor(0).rgb());
    if (!classes.numbers.empty()) {
        const ColorScale scale{ValueScale(classes.range)};
        std::ranges::transform(classes.numbers, picture.colors.begin(),
                               std::bind_front(&ColorScale::colorOf, scale));
        picture.frame.colorBars = {{scale, classes.column}};
        return;
    }
    std::vector palette{classColor(-1, theme).rgb()};
    for (int index = 0; index < classes.names.size(); ++index) {
        palette.push_back(classColor(index, theme).rgb());
        picture.frame.legend.push_back({.label = visibleToken(classes.names[index]), .fill = palette.back()});
    }
    if (classes.others > 0)
        picture.frame.legend.push_back(
            {.label = Text::tr("%1 others").arg(groupedText(classes.others)), .fill = palette.front()});
    std::ranges::transform(classes.ofRows, picture.colors.begin(),
                           [&](int index) { return palette[index + 1]; });
}

void bringOut(PointPicture& picture, bool fadesOthers, const Theme& theme)
{
    const FoundRows& found = *picture.found;
    std::vector<bool> isOut(picture.colors.size());
    const auto add = [&](std::int64_t row, PointLabel::Kind kind) {
        if (!isOut[row] && picture.labels.size() < mostLabels)
            picture.labels.emplace_back(row, PointLabel{picture.nameOf(row), kind});
        isOut[row] = true;
    };
    if (found.chosen)
        add(*found.chosen, PointLabel::Kind::Chosen);
    for (const SimilarRow& similar : found.near)
        add(similar.row, PointLabel::Kind::Found);
    // Rings around only some of many would look like the whole answer.
    const bool areFew = picture.labels.size() + found.matches.size() <= mostLabels;
    for (const std::int64_t row : found.matches) {
        if (areFew)
            add(row, PointLabel::Kind::Found);
        isOut[row] = true;
    }

    // A stride that shares no factor with the count visits every row.
    const std::int64_t rows = std::ssize(isOut);
    auto stride = std::int64_t(double(rows) * 0.618);
    while (std::gcd(stride, rows) != 1)
        ++stride;
    for (std::int64_t turn = 0; turn < rows; ++turn) {
        picture.order.push_back(std::int32_t(turn * stride % rows));
        if (fadesOthers && !isOut[turn])
            picture.colors[turn] = blend(theme.canvas, picture.colors[turn], 0.25).rgb();
    }
    std::ranges::stable_partition(picture.order, [&](std::int32_t row) { return !isOut[row]; });
}

nerf::Scene sceneOfPoints(const PointPicture& picture)
{
    const Points& points = picture.projection->points;
    ColoredMesh cloud;
    for (Eigen::Index row = 0; row < points.rows(); ++row) {
        const QRgb color = picture.colors[row];
        cloud.points.push_back({float(points(row, 0)), float(points(row, 1)), float(points(row, 2))});
        cloud.colors.push_back(
            {std::uint8_t(qRed(color)), std::uint8_t(qGreen(color)), std::uint8_t(qBlue(color))});
    }
    nerf::SceneModel model{std::make_shared<ColoredMesh>(std::move(cloud)), Qt::white,
                           pointSizeFor(points.rows())};
    for (const auto& [row, label] : picture.labels)
        model.labels.emplace_back(points.row(row), label);
    if (picture.namesAll && points.rows() <= std::int64_t(mostLabels)) {
        for (Eigen::Index row = 0; row < points.rows(); ++row)
            model.labels.emplace_back(points.row(row), PointLabel{picture.nameOf(row)});
    }
    return modelScene(std::move(model), picture.projection->extent, nerf::Vec3::UnitZ());
}

} // namespace

PointPicture::PointPicture(ProjectionPointer projected, std::shared_ptr<const FoundRows> rows,
                           const ProjectionSpec& spec, const Theme& theme)
    : projection(std::move(projected))
    , found(std::move(rows))
    , frame{.title = projection->title, .note = projectionNote(*projection), .wrapsNote = true}
{
    const PointClasses classes = classesOf(projection->labels, spec.choices.colorBy);
    const QString search = spec.choices.search.trimmed();
    const bool isSearched = !search.isEmpty() && !found->names.isEmpty();
    const bool fadesOthers = found->chosen || isSearched;
    const QString namedBy =
        spec.choices.labelBy.isEmpty() ? projection->labels.names.value(0) : spec.choices.labelBy;
    namesAll = !fadesOthers && !found->names.isEmpty() && (classes.column != namedBy || classes.others > 0);
    coloredBy = classes.column;
    addColors(*this, classes, theme);
    bringOut(*this, fadesOthers, theme);
    if (isSearched)
        frame.footnotes
            << Text::tr("Labels that hold \"%1\": %2.").arg(search, groupedText(std::ssize(found->matches)));
    if (projection->problem)
        frame.footnotes << sentence(*projection->problem);
    if (projection->method.dimensions == 3)
        scene = sceneOfPoints(*this);
}

QString PointPicture::nameOf(std::int64_t row) const
{
    return found->names.isEmpty() ? QString::number(row) : visibleToken(found->names[row].left(200));
}

QString PointPicture::describe(std::int64_t row) const
{
    QStringList parts{Text::tr("row %1").arg(row)};
    const RowLabels& all = projection->labels;
    for (qsizetype column = 0; column < std::min<qsizetype>(all.names.size(), 8); ++column)
        parts << all.names[column] + " = " + visibleToken(all.columns[column][row].left(200));
    return parts.join("   ");
}

std::optional<std::int64_t>
PointPicture::rowAt(QPointF pixel, const std::function<QPointF(const nerf::Vec3&)>& pixelOf) const
{
    std::optional<std::int64_t> nearest;
    double least = 10 * 10;
    for (const std::int32_t row : order) {
        const QPointF away = pixelOf(projection->points.row(row)) - pixel;
        if (const double square = QPointF::dotProduct(away, away); square <= least) {
            least = square;
            nearest = row;
        }
    }
    return nearest;
}

} // namespace tensorscope
