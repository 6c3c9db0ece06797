#include "readers/formats/keras/hdf5/helper/Walk.h"

#include "model/core/Limits.h"
#include "model/core/Names.h"
#include "model/core/Numbers.h"
#include "readers/formats/keras/hdf5/helper/ElementType.h"

#include <QSet>

namespace tensorscope::hdf5 {
namespace {

struct Link {
    QByteArray name;
    H5L_type_t type;
    /// Of the object, for a hard link.
    haddr_t address = HADDR_UNDEF;
    /// The name, decoded once for sorting.
    QString text;
};

QVariant attributeValue(hid_t object, const QByteArray& name)
{
    const Handle attribute(H5Aopen(object, name.constData(), H5P_DEFAULT));
    const Handle type(H5Aget_type(attribute));
    const std::int64_t count = elementCount(shapeOfSpace(Handle(H5Aget_space(attribute))));
    const H5T_class_t kind = H5Tget_class(type);
    if (kind == H5T_STRING) {
        QStringList texts;
        for (const QByteArray& string :
             readStrings(type, count, [&](void* out) { return H5Aread(attribute, type, out); }))
            texts << QString::fromUtf8(string);
        return texts;
    }
    if (long long number = 0; count == 1 && kind == H5T_INTEGER) {
        checked(H5Aread(attribute, H5T_NATIVE_LLONG, &number));
        return number;
    }
    if (double number = 0; count == 1 && kind == H5T_FLOAT) {
        checked(H5Aread(attribute, H5T_NATIVE_DOUBLE, &number));
        return number;
    }
    return {};
}

/// Why the library must not, or cannot, read a dataset with these properties.
QString obstacleIn(hid_t properties, std::int64_t elementBytes)
{
    if (H5Pget_external_count(properties) > 0)
        return Text::tr("its values are in another file, which is never followed");
    for (int index = 0; index < H5Pget_nfilters(properties); ++index) {
        std::array<char, 64> name{};
        const H5Z_filter_t filter = H5Pget_filter2(properties, index, nullptr, nullptr, nullptr,
                                                   name.size() - 1, name.data(), nullptr);
        if (H5Zfilter_avail(filter) <= 0)
            return Text::tr("its compression (filter %1, \"%2\") is not supported; gzip, lzf and szip are")
                .arg(QString::number(filter), QString::fromUtf8(name.data()));
    }
    if (H5Pget_layout(properties) == H5D_CHUNKED) {
        std::array<hsize_t, H5S_MAX_RANK> sizes{};
        const int rank = checked(H5Pget_chunk(properties, sizes.size(), sizes.data()));
        if (elementCount(Shape(sizes.begin(), sizes.begin() + rank)) > limits::inflatedBytes / elementBytes)
            return Text::tr("its chunks are past the limit of %1").arg(byteSizeText(limits::inflatedBytes));
    }
    return {};
}

class Walker {
public:
    explicit Walker(bool isDetailed)
        : m_isDetailed(isDetailed)
    {
    }

    ObjectListing walk(const ByteRange& bytes)
    {
        const Handle file = openFile(bytes);
        m_listing.isCutOff = isCutOff();
        visit(file, {"/", H5L_TYPE_HARD}, {}, 0);
        for (const auto& [path, addresses] : m_references) {
            QStringList& targets = m_listing.references[path];
            for (const hobj_ref_t address : addresses)
                targets << m_paths.value(address);
        }
        return m_listing;
    }

private:
    void omit(const QByteArray& path, const QString& reason)
    {
        m_listing.omissions << Text::tr("\"%1\" is left out: %2").arg(QString::fromUtf8(path), reason);
    }

    /// One damaged object does not keep the others from being listed.
    template <class Work>
    void listOrMark(const QByteArray& path, Work work)
    {
        const Result<void> done = attempt(work);
        if (done)
            return;

        m_listing.datasets.push_back({.path = path,
                                      .obstacle = done.error().cause(),
                                      .isCutOff = done.error().kind() == Error::Kind::Unfinished});
    }

    void visit(hid_t parent, const Link& link, const QByteArray& path, int depth)
    {
        if (link.type != H5L_TYPE_HARD && link.type != H5L_TYPE_SOFT)
            return omit(path, Text::tr("it is a link to another file, which is never followed"));
        const Result<Handle> object = attempt([&] {
            return link.address == HADDR_UNDEF ? openObject(parent, link.name)
                                               : Handle(H5Oopen_by_addr(parent, link.address));
        });
        if (!object && link.type == H5L_TYPE_SOFT)
            return omit(path, Text::tr("it is a link that leads to nothing in this file"));
        if (!object)
            throw Error(object.error());

        H5O_info_t info{};
        checked(H5Oget_info2(*object, &info, H5O_INFO_BASIC));
        if (m_isDetailed && !m_paths.contains(info.addr))
            m_paths.insert(info.addr, QString::fromUtf8(path));
        if (info.type == H5O_TYPE_DATASET)
            return listDataset(*object, {.path = path, .address = info.addr});
        // A group is listed under one name, which also ends any loop of links.
        if (info.type != H5O_TYPE_GROUP || link.type == H5L_TYPE_SOFT || m_seenGroups.contains(info.addr))
            return;
        if (depth > limits::nesting)
            return omit(path, Text::tr("groups are nested past the limit of %1 levels").arg(limits::nesting));
        m_seenGroups.insert(info.addr);
        listAttributes(*object, path, m_listing.groups[QString::fromUtf8(path)]);
        listMembers(*object, path, depth);
    }

    void listAttributes(hid_t object, const QByteArray& path, QVariantMap& attributes)
    {
        QByteArrayList names;
        const auto collect = [](hid_t, const char* name, const H5A_info_t*, void* list) {
            static_cast<QByteArrayList*>(list)->append(name);
            return 0;
        };
        if (H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, collect, &names) < 0)
            omit(path + "@*", libraryError().cause());

        for (const QByteArray& name : std::as_const(names)) {
            if (const Result<QVariant> value = attempt([&] { return attributeValue(object, name); }))
                attributes.insert(QString::fromUtf8(name), *value);
            else
                omit(path + '@' + name, value.error().cause());
        }
    }

    void listMembers(hid_t group, const QByteArray& path, int depth)
    {
        std::vector<Link> links;
        const auto collect = [](hid_t, const char* name, const H5L_info_t* info, void* list) {
            auto& found = *static_cast<std::vector<Link>*>(list);
            found.push_back({name, info->type, info->type == H5L_TYPE_HARD ? info->u.address : HADDR_UNDEF,
                             QString::fromUtf8(name)});
            return std::ssize(found) < limits::expandedValues ? 0 : -1;
        };
        const Result<herr_t> isWhole = attempt([&] {
            return checked(H5Literate(group, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, collect, &links));
        });

        std::ranges::sort(links, NaturalOrder(), &Link::text);
        for (const Link& link : links) {
            const QByteArray memberPath = path.isEmpty() ? link.name : path + '/' + link.name;
            noteProgress();
            listOrMark(memberPath, [&] { visit(group, link, memberPath, depth + 1); });
        }
        if (!isWhole && (!path.isEmpty() || links.empty()))
            throw Error(isWhole.error());
        if (!isWhole)
            omit("*", isWhole.error().cause());
    }

    void listDataset(hid_t object, Dataset dataset)
    {
        const Handle properties(H5Dget_create_plist(object));
        // Even asking for a virtual dataset's shape can open the files that it is made of.
        if (H5Pget_layout(properties) == H5D_VIRTUAL)
            return omit(dataset.path, Text::tr("it is made of other files, which are never followed"));
        const Handle type(H5Dget_type(object));
        dataset.shape = shapeOfSpace(Handle(H5Dget_space(object)));
        dataset.obstacle = obstacleIn(properties, std::max<std::int64_t>(1, std::int64_t(H5Tget_size(type))));
        if (m_isDetailed)
            listAttributes(object, dataset.path,
                           m_listing.datasetAttributes[QString::fromUtf8(dataset.path)]);
        if (m_isDetailed && H5Tequal(type, H5T_STD_REF_OBJ) > 0)
            return listReferences(object, dataset);

        const bool namesItsType = H5Tget_class(type) == H5T_OPAQUE && H5Aexists(object, "dtype") > 0;
        const QString typeName = namesItsType ? attributeValue(object, "dtype").toStringList().value(0) : "";
        const std::optional<ElementType> element = elementTypeOf(type, typeName);
        if (!element && H5Tget_class(type) == H5T_COMPOUND)
            return listColumns(type, dataset);
        // With a user block the library gives an offset even for values that were never written.
        if (H5Pget_layout(properties) == H5D_CONTIGUOUS && H5Dget_storage_size(object) > 0)
            dataset.offset = qint64(H5Dget_offset(object));
        add(std::move(dataset), element);
    }

    void listReferences(hid_t object, const Dataset& dataset)
    {
        if (!dataset.obstacle.isEmpty())
            throw Error(dataset.obstacle);
        const std::int64_t count = elementCount(dataset.shape);
        if (count > m_referencesLeft)
            throw Error(
                Text::tr("the file is past the limit of %1 references").arg(groupedText(mostReferences)));
        m_referencesLeft -= count;
        std::vector<hobj_ref_t> addresses(count);
        if (count > 0)
            checked(H5Dread(object, H5T_STD_REF_OBJ, H5S_ALL, H5S_ALL, H5P_DEFAULT, addresses.data()));
        m_references[QString::fromUtf8(dataset.path)] = std::move(addresses);
    }

    void listColumns(hid_t type, Dataset dataset)
    {
        const QByteArrayList names = memberNames(type);
        for (int member = 0; member < names.size(); ++member) {
            dataset.column = names[member];
            add(dataset, elementTypeOf(Handle(H5Tget_member_type(type, member))));
        }
    }

    void add(Dataset dataset, const std::optional<ElementType>& element)
    {
        if (!element)
            return omit(dataset.name(), Text::tr("its elements are no plain numbers or text"));
        dataset.dtype = element->dtype;
        dataset.isBigEndian = element->isBigEndian;
        m_listing.datasets.push_back(std::move(dataset));
    }

    static constexpr std::int64_t mostReferences = 1'000'000;

    bool m_isDetailed;
    ObjectListing m_listing;
    /// A reference is its object's address.
    std::map<QString, std::vector<hobj_ref_t>> m_references;
    QHash<haddr_t, QString> m_paths;
    std::int64_t m_referencesLeft = mostReferences;
    QSet<haddr_t> m_seenGroups;
};

} // namespace

ObjectListing listContents(const ByteRange& bytes, bool isDetailed)
{
    return Walker(isDetailed).walk(bytes);
}

} // namespace tensorscope::hdf5
