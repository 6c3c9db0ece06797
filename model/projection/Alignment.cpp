#include "model/projection/Alignment.h"

#include <QHash>

#include <Eigen/SVD>

namespace tensorscope {

Points turnedTowards(const Points& points, const Points& targets, int dimensions)
{
    // Orthogonal Procrustes.
    Eigen::Matrix3d agreement = Eigen::Matrix3d::Zero();
    for (Eigen::Index row = 0; row < points.rows(); ++row)
        agreement += points.row(row).transpose() * targets.row(row);
    if (agreement.isZero(0))
        return points;
    const Eigen::JacobiSVD<Eigen::MatrixXd, Eigen::NoQRPreconditioner> svd(
        agreement.topLeftCorner(dimensions, dimensions), Eigen::ComputeFullU | Eigen::ComputeFullV);
    Eigen::Matrix3d turn = Eigen::Matrix3d::Identity();
    turn.topLeftCorner(dimensions, dimensions) = svd.matrixU().lazyProduct(svd.matrixV().transpose());
    return points.lazyProduct(turn);
}

Points middlesOfClasses(const QStringList& wanted, const Points& points, const QStringList& classes)
{
    QHash<QString, std::vector<Eigen::Index>> members;
    for (qsizetype row = 0; row < classes.size(); ++row)
        members[classes[row]].push_back(row);
    QHash<QString, Eigen::RowVector3d> middles;
    for (auto one = members.cbegin(); one != members.cend(); ++one)
        middles.insert(one.key(), points(one.value(), Eigen::all).colwise().mean());

    Points places(wanted.size(), 3);
    for (qsizetype row = 0; row < wanted.size(); ++row)
        places.row(row) = middles.value(wanted[row], Eigen::RowVector3d::Zero());
    return places;
}

} // namespace tensorscope
