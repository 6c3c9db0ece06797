#pragma once

#include "model/core/Task.h"
#include "model/tensor/DType.h"
#include "model/tensor/Shape.h"

#include <QDataStream>
#include <QVariantMap>

#include <tuple>

// What passes between the program and its HDF5 helper, over one socket. The program sends a request; the
// helper asks for the file's bytes as often as it needs, and ends with an answer or a failure.
namespace tensorscope::hdf5 {

/// A dataset, one column of a table, or an object that cannot be read.
struct Dataset {
    QByteArray path;
    /// The member of a compound type; empty for all of the dataset.
    QByteArray column;
    DType dtype = DType::Float32;
    bool isBigEndian = false;
    Shape shape = {0};
    /// Of the object, which several paths may share.
    quint64 address = 0;
    /// Where its elements lie in order, as they are; negative if only the library can read them.
    qint64 offset = -1;
    /// Why its values cannot be read, if they cannot.
    QString obstacle;
    bool isCutOff = false;

    QByteArray name() const { return column.isEmpty() ? path : path + '/' + column; }
};

struct ObjectListing {
    QList<Dataset> datasets;
    /// The attributes of every group, by its path. Text is a QStringList, and one number is that number.
    QMap<QString, QVariantMap> groups;
    /// These two are only in a detailed listing; see Hdf5File.
    QMap<QString, QVariantMap> datasetAttributes;
    QMap<QString, QStringList> references;
    /// What was left out, and why.
    QStringList omissions;
    bool isCutOff = false;
};

struct Selection {
    Dataset dataset;
    /// Their steps are positive.
    std::vector<Region> regions;
};

struct Request {
    enum class Kind {
        Listing, ///< An ObjectListing.
        DetailedListing, ///< The same, with the datasets' attributes and references.
        Values, ///< The elements of all the selections in turn, little-endian.
        Strings, ///< A QByteArrayList with all of the first selection's dataset.
    };

    Kind kind = Kind::Listing;
    QList<Selection> selections;
    /// The helper may use a few gibibytes of memory beyond these.
    qint64 answerBytes = 0;
};

/// In one Message::Kind::Read.
constexpr std::int64_t mostReadBytes = 1 << 20;

struct Message {
    enum class Kind : std::int64_t {
        Ready, ///< The helper has started.
        Request, ///< A Request, and the file's size.
        Read, ///< An offset and a count. The answer is those bytes of the file.
        Answer,
        Failure, ///< An Error's cause and kind.
    };

    Kind kind;
    QByteArray body;
};

/// Both throw if the other side is gone.
void sendMessage(int socket, const Message& message);
/// With a task, it wakes now and then to see whether that has stopped.
Message receiveMessage(int socket, const Task* task = nullptr);

QDataStream& operator<<(QDataStream& stream, const ObjectListing& listing);
QDataStream& operator>>(QDataStream& stream, ObjectListing& listing);
QDataStream& operator<<(QDataStream& stream, const Request& request);
QDataStream& operator>>(QDataStream& stream, Request& request);

template <class... Values>
QByteArray pack(const Values&... values)
{
    QByteArray bytes;
    QDataStream stream(&bytes, QDataStream::WriteOnly);
    (stream << ... << values);
    return bytes;
}

template <class... Values>
std::tuple<Values...> unpack(const QByteArray& bytes)
{
    std::tuple<Values...> values;
    QDataStream stream(bytes);
    std::apply([&](auto&... value) { (stream >> ... >> value); }, values);
    return values;
}

} // namespace tensorscope::hdf5
