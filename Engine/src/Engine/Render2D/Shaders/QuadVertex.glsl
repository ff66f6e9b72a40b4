// Each kind of quad is this source under another #define.
// A quad has no depth, so its transform's third column is free to carry a size and an angle. When it does, the GPU
// does the turning, and the first two columns only bound the quad for culling.
layout(location = 0) in vec3 a_Position;
uniform mat4 u_ViewProjection;
uniform mat4 u_Transform;
uniform vec4 u_Region;
uniform vec4 u_Trim;
uniform vec2 u_Viewport;
#ifdef LINE
noperspective
#endif
out vec2 v_Place;

void main()
{
#ifdef LINE
	// From the last column, along the first, as many pixels wide as the third says.
	vec4 a = u_ViewProjection * u_Transform[3], b = a + u_ViewProjection * u_Transform[0];
	float beyondA = a.z + a.w, beyondB = b.z + b.w;
	if (beyondA < 0.0 && beyondB > 0.0) a = mix(a, b, beyondA / (beyondA - beyondB));
	if (beyondB < 0.0 && beyondA > 0.0) b = mix(a, b, beyondA / (beyondA - beyondB));
	vec2 along = (b.xy / b.w - a.xy / a.w) * u_Viewport;
	along = length(along) > 0.0 ? normalize(along) : vec2(1.0, 0.0);
	float width = u_Transform[2].x;
	gl_Position = a_Position.x < 0.0 ? a : b;
	gl_Position.xy += (along * a_Position.x * width + vec2(-along.y, along.x) * a_Position.y * (width + 1.0)) * 2.0 / u_Viewport * gl_Position.w;
	v_Place = vec2(a_Position.y, 0.5) * (width + 1.0);
#else
	vec2 place = a_Position.xy;
#ifdef TRIMMED
	place = mix(u_Trim.xy, u_Trim.zw, greaterThan(place, vec2(0.0))) - 0.5;
#endif
	vec3 shape = u_Transform[2].xyz;
	vec2 corner = place * shape.xy;
	float angle = radians(mod(shape.z + 180.0, 360.0) - 180.0);
	if (shape.z != 0.0)
		corner = corner * cos(angle) + vec2(-corner.y, corner.x) * sin(angle);
	vec3 offset = shape.xy != vec2(0.0) ? vec3(corner, 0.0) : u_Transform[0].xyz * place.x + u_Transform[1].xyz * place.y;
	gl_Position = u_ViewProjection * vec4(u_Transform[3].xyz + offset, 1.0);
#ifdef CIRCLE
	v_Place = place * 2.0;
#else
	v_Place = mix(u_Region.xy, u_Region.zw, place + 0.5);
#endif
#endif
}
