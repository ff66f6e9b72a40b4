#include "support/Support.h"

static void ExpectSameMatrix(const glm::mat4& a, const glm::mat4& b)
{
	for (int column = 0; column < 4; column++)
		EXPECT_THAT(a[column], IsNear(b[column], 1e-4));
}

TEST(Transform, IsTranslateRotateZYXScale)
{
	Random random(2);
	for (int i = 0; i < 50; i++)
	{
		const Transform t{random.Vector(-5, 5), random.Vector(-4, 4), random.Vector(-2, 2)};
		glm::mat4 expected = glm::translate(glm::mat4(1.0f), t.Translation);
		for (const int axis : {2, 1, 0})
			expected = glm::rotate(expected, t.Rotation[axis], glm::mat3(1.0f)[axis]);
		ExpectSameMatrix(t.GetTransform(), glm::scale(expected, t.Scale));
		ExpectSameMatrix(t.GetTransform(), Translate(t.Translation) * RotateZ(t.Rotation.z) * RotateY(t.Rotation.y) *
		                                       RotateX(t.Rotation.x) * Scale(t.Scale));
	}
}

TEST(Transform, FromMatrixGivesBackWhatWasTyped)
{
	Random random(7);
	for (int i = 0; i < 400; i++)
	{
		Transform t{random.Vector(-5, 5), random.Vector(-9, 9),
		            random.Vector(0.2f, 2) * glm::sign(random.Vector(-1, 1))};
		if (i % 4 == 1)
			t.Rotation = glm::radians(glm::vec3(30, 90, 10));
		for (int axis = 0; axis < 3 && i % 4 == 2; axis++)
			t.Scale[axis] *= float(random.Below(2));
		const Transform same = Transform::FromMatrix(t.GetTransform(), t);
		EXPECT_THAT(same.Rotation, IsNear(t.Rotation, 1e-3));
		EXPECT_THAT(same.Scale, IsNear(t.Scale, 1e-4));
		ExpectSameMatrix(Transform::FromMatrix(t.GetTransform()).GetTransform(), t.GetTransform());
	}
}

TEST(MatrixStack, AScopeUndoesItsChanges)
{
	MatrixStack stack;
	stack.Translate({1, 0, 0});
	{
		const auto saved = stack.ScopedPush();
		stack.Scale(2.0f).Push();
		ExpectSameMatrix(stack.Top(), Translate({1, 0, 0}) * Scale(2.0f));
	}
	ExpectSameMatrix(stack.Top(), Translate({1, 0, 0}));
	EXPECT_ERROR(stack.Pop(), "nothing was pushed");
}

TEST(Camera, MatchesGlm)
{
	PerspectiveCamera camera(50.0f, 1.5f, 0.2f, 90.0f);
	camera.LookAt({1, 2, 3}, {-1, 0, 1});
	ExpectSameMatrix(camera.GetViewProjectionMatrix(), glm::perspective(glm::radians(50.0f), 1.5f, 0.2f, 90.0f) *
	                                                       glm::lookAt(glm::vec3(1, 2, 3), {-1, 0, 1}, {0, 1, 0}));
	EXPECT_NEAR(camera.GetFieldOfView(), 50.0f, 1e-3f);

	camera.SetFrustum(0.0f, 2.0f, -0.5f, 1.5f, 1.0f, 10.0f);
	camera.SetAspectRatio(2.0f);
	ExpectSameMatrix(camera.GetProjectionMatrix(), glm::frustum(-1.0f, 3.0f, -0.5f, 1.5f, 1.0f, 10.0f));
}

TEST(Camera, LookingStraightDownOrAtItselfIsFinite)
{
	PerspectiveCamera camera;
	camera.LookAt({0, 5, 0}, {0, 0, 0});
	ExpectSameMatrix(camera.GetViewMatrix(), glm::lookAt(glm::vec3(0, 5, 0), {0, 0, 0}, {0, 0, -1}));
	camera.LookAt({1, 1, 1}, {1, 1, 1});
	ExpectSameMatrix(camera.GetViewMatrix(), Translate({-1, -1, -1}));
}

TEST(Camera, ScreenPointsAndRaysAgree)
{
	PerspectiveCamera perspective;
	perspective.LookAt({3, 2, 5}, {0, 0, 0});
	OrthographicCamera flat(-4, 4, -3, 3);
	flat.SetRotation(30.0f);
	for (const Camera& camera : {Camera(perspective), Camera(flat)})
	{
		const glm::vec3 point(0.7f, -0.4f, 0.0f);
		const Ray ray = camera.ScreenPointToRay(camera.WorldToScreenPoint(point, {800, 600}).value(), {800, 600});
		EXPECT_THAT(ray.HitPlane({0, 0, 0}, {0, 0, 1}).value(), IsNear(point, 1e-4));
	}
	EXPECT_THAT(OrthographicCamera(0, 8, 0, 6).WorldToScreenPoint({2, 5, 0}, {800, 600}).value(),
	            IsNear(glm::vec2(200, 100), 1e-3));
	EXPECT_EQ(perspective.WorldToScreenPoint({6, 4, 10}, {800, 600}), std::nullopt);
}

TEST(Camera, RefusesWhatWouldBeNaN)
{
	EXPECT_ERROR(PerspectiveCamera(60.0f, 0.0f), "aspect ratio");
	EXPECT_ERROR(PerspectiveCamera(60.0f, 1.0f, 0.0f), "0 < near < far");
	EXPECT_ERROR(PerspectiveCamera(180.0f), "between 0 and 180");
	EXPECT_ERROR(OrthographicCamera(1, 1, 0, 1), "not 0");
}

TEST(Mesh, PrimitivesFaceOutwardsAndHaveTheirArea)
{
	const auto pi = glm::pi<float>();
	for (const auto& [mesh, expectedArea] : {std::pair{Mesh::Quad(), 1.0f},
	                                         {Mesh::Plane(3), 1.0f},
	                                         {Mesh::Cube(), 6.0f},
	                                         {Mesh::Sphere(), pi},
	                                         {Mesh::Cylinder(), 1.5f * pi}})
	{
		float area = 0.0f;
		for (size_t i = 0; i < mesh.Indices.size(); i += 3)
		{
			const MeshVertex &a = mesh.Vertices.at(mesh.Indices[i]), &b = mesh.Vertices.at(mesh.Indices[i + 1]),
			                 &c = mesh.Vertices.at(mesh.Indices[i + 2]);
			const glm::vec3 front = glm::cross(b.Position - a.Position, c.Position - a.Position);
			const glm::vec2 u = b.TexCoord - a.TexCoord, v = c.TexCoord - a.TexCoord;
			area += glm::length(front) / 2.0f;
			ASSERT_GT(glm::dot(glm::normalize(front), a.Normal), 0.98f);
			ASSERT_GE(glm::dot(a.Position, a.Normal), 0.0f);
			ASSERT_NEAR(glm::length(a.Normal), 1.0f, 1e-5f);
			ASSERT_GT(u.x * v.y - u.y * v.x, 0.0f) << "the texture is mirrored";
			ASSERT_THAT(a.TexCoord, IsNear(glm::vec2(0.5f), 0.5001));
		}
		EXPECT_NEAR(area, expectedArea, expectedArea * 0.01f);
	}
	EXPECT_ERROR(Mesh::Sphere(2), "segments is 2");
}
